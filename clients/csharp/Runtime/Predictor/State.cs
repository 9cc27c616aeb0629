// The state that the server sends for the player's own actor. docs/reference/predictor.md explains each field.

using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Predicting
{
    /// <summary>An actor at the end of a tick.</summary>
    /// <remarks>An array in a state is replaced and never changed, so that copies of the state can share it.</remarks>
    internal sealed class State
    {
        public List<Status> Statuses = new List<Status>();
        public string? Target;
        public Point? AimAt;
        public double? AimAngle;
        public Shove? Shove;
        public (Point[] Path, long Due, double Speed)? Walk;
        public Dictionary<string, (double Base, double Low, double High)> Stats = new();
        public Dictionary<string, (long Since, long Done)> Regens = new();
        public Dictionary<string, long> Lapses = new();

        /// <summary>Each input's value, followed by the values that wait to be taken.</summary>
        public Dictionary<string, double[]> Inputs = new();

        /// <summary>The actions that have an input on.</summary>
        public Dictionary<string, (bool IsValid, double Value, string[] Used)> Actions = new();
        public Dictionary<string, Run> Runs = new();
        public Dictionary<string, Use> Requests = new();
        public Dictionary<string, (int Step, long Ends, (string Skill, int Step) After)> Combos = new();
        public Dictionary<string, Blockers> Blockers = new();
        public Dictionary<string, (long Started, long Ends)> Cooldowns = new();
        public Dictionary<string, long[]> Spent = new();
        public Dictionary<string, double> Beats = new();
        public Dictionary<string, Layer> Layers = new();

        public State Copy()
        {
            var copy = (State)MemberwiseClone();
            (copy.Stats, copy.Regens, copy.Lapses, copy.Inputs) = (Copy(Stats), Copy(Regens), Copy(Lapses), Copy(Inputs));
            (copy.Actions, copy.Requests, copy.Combos, copy.Blockers) = (Copy(Actions), Copy(Requests), Copy(Combos), Copy(Blockers));
            (copy.Cooldowns, copy.Spent, copy.Beats) = (Copy(Cooldowns), Copy(Spent), Copy(Beats));
            copy.Statuses = Statuses.ConvertAll(status => status.Copy());
            copy.Runs = Runs.ToDictionary(run => run.Key, run => run.Value.Copy());
            copy.Layers = Layers.ToDictionary(layer => layer.Key, layer => layer.Value.Copy());
            return copy;
        }

        /// <summary>Takes the entries that have changed, by part. An entry that has gone is null.</summary>
        public void Apply(Data changes)
        {
            foreach (var key in changes["actor"].Keys) ApplyToActor(key, changes["actor"][key]);
            Apply(Stats, changes["stats"], stat =>
                (stat[0].Number, stat[1].NumberOrNull ?? -Numbers.Largest, stat[2].NumberOrNull ?? Numbers.Largest));
            Apply(Regens, changes["regens"], regen => (regen[0].Whole, regen[1].Whole));
            Apply(Lapses, changes["lapses"], tick => tick.Whole);
            Apply(Inputs, changes["inputs"], values => values.ToArray(value => value.Number));
            Apply(Actions, changes["actions"], action => (action["valid"].IsTrue, action["value"].Number, action["used"].Names));
            Apply(Runs, changes["runs"], Run.Read);
            Apply(Requests, changes["requests"], Use.Read);
            Apply(Combos, changes["combos"], combo =>
                ((int)combo["step"].Whole, combo["ends"].Whole, (combo["after"][0].Name, (int)combo["after"][1].Whole)));
            Apply(Blockers, changes["blockers"], BlockerNames.Read);
            Apply(Cooldowns, changes["cooldowns"], cooldown => (cooldown[0].Whole, cooldown[1].Whole));
            Apply(Spent, changes["spent"], ticks => ticks.ToArray(tick => tick.Whole));
            Apply(Beats, changes["beats"], beat => beat.Number);
            Apply(Layers, changes["layers"], Layer.Read);
        }

        public double Input(string input) => Inputs.TryGetValue(input, out var values) ? values[0] : 0;

        /// <summary>Takes a skill's combo back to its first step.</summary>
        public void ResetCombo(string skill)
        {
            if (Combos.TryGetValue(skill, out var combo)) Combos[skill] = (0, combo.Ends, combo.After);
        }

        private static Dictionary<string, T> Copy<T>(Dictionary<string, T> part) => new Dictionary<string, T>(part);

        private static void Apply<T>(Dictionary<string, T> part, Data changes, Func<Data, T> read)
        {
            foreach (var key in changes.Keys)
            {
                if (changes[key].IsNull) part.Remove(key);
                else part[key] = read(changes[key]);
            }
        }

        private void ApplyToActor(string key, Data value)
        {
            if (key == "statuses") Statuses = value.Items.Select(Status.Read).ToList();
            else if (key == "target") Target = value.Text;
            else if (key == "aim_at") AimAt = Rules.PointOf(value);
            else if (key == "aim_angle") AimAngle = value.NumberOrNull;
            else if (key == "shove") Shove = value.IsNull ? (Shove?)null : Predicting.Shove.Read(value);
            else if (key == "walk" && value.IsNull) Walk = null;
            else if (key == "walk") Walk = (value["path"].ToArray(Point.Read), value["due"].Whole, value["speed"].Number);
        }
    }

    /// <summary>A dash, a blink or a push, which moves the body in place of its walk. A push has no skill.</summary>
    internal struct Shove
    {
        public Point Velocity;
        public long Ends;
        public string? Skill;
        public bool ThroughBodies, IsBlink;

        public static Shove Read(Data shove) => new Shove
        {
            Velocity = new Point(shove["vx"].Number, shove["vy"].Number),
            Ends = shove["ends"].Whole,
            Skill = shove["skill"].Text,
            ThroughBodies = shove["through_bodies"].IsTrue,
            IsBlink = shove["is_blink"].IsTrue,
        };
    }

    internal sealed class Status
    {
        public string? Name;
        public string[] Labels = Array.Empty<string>(), Tags = Array.Empty<string>(), Holders = Array.Empty<string>();
        public double Stacks;
        public long Ends = -1;
        public (string Stat, bool Multiplies, double Amount)[] Modifiers = Array.Empty<(string, bool, double)>();

        public static Status Read(Data status) => new Status
        {
            Name = status["status"].Text,
            Labels = status["labels"].Names,
            Tags = status["tags"].Names,
            Holders = status["holders"].Names,
            Stacks = status["stacks"].Number,
            Ends = status["ends"].Whole,
            Modifiers = status["modifiers"].ToArray(modifier => (modifier[0].Name, modifier[1].Text == "multiply", modifier[2].Number)),
        };

        public Status Copy() => (Status)MemberwiseClone();
    }

    /// <summary>A use of a skill that has not started a run. One that has had to wait is called a request.</summary>
    internal struct Use
    {
        public bool IsStopped;
        public string? Target;
        public Point? Point;

        // These three are set once the use has had to wait. Age is its place in line.
        public bool IsBuffered;
        public long? Age;
        public long Closes;

        public static Use Read(Data request) => new Use
        {
            IsStopped = request["stopped"].IsTrue,
            Target = request["target"].Text,
            Point = Rules.PointOf(request["point"]),
            IsBuffered = request["waiting"].Text == "buffered",
            Age = request["age"].Whole,
            Closes = request["closes"].Whole,
        };
    }

    internal sealed class Run
    {
        public int Step;
        public Phase Phase;
        public long Started, Ends, Pulses;
        public (long Windup, long Active, long Recovery) Lengths;
        public double Speed;
        public bool IsStopped;

        /// <summary>How many ticks the held phase lasted, or null while the player is holding it.</summary>
        public long? Held;
        public string? Target;
        public Point? Point;
        public double? Angle;

        public static Run Read(Data run) => new Run
        {
            Step = (int)run["step"].Whole,
            Phase = Rules.PhaseOf(run["phase"]) ?? Phase.Windup,
            Started = run["started"].Whole,
            Ends = run["ends"].Whole,
            Pulses = run["pulses"].Whole,
            Lengths = (run["lengths"]["windup"].Whole, run["lengths"]["active"].Whole, run["lengths"]["recovery"].Whole),
            Speed = run["speed"].Number,
            IsStopped = run["stopped"].IsTrue,
            Held = run["held"].WholeOrNull,
            Target = run["target"].Text,
            Point = Rules.PointOf(run["point"]),
            Angle = run["angle"].NumberOrNull,
        };

        public long Length(Phase phase) => phase == Phase.Windup ? Lengths.Windup : phase == Phase.Active ? Lengths.Active : Lengths.Recovery;

        public Run Copy() => (Run)MemberwiseClone();
    }

    internal sealed class Layer
    {
        public string? Clip, Skill;
        public long Entered;
        public double Offset, Travelled, Speed, Fade, Looked, Heard;
        public int? By;
        public bool IsInterruptible;
        public double? HandBack;

        public static Layer Read(Data layer) => new Layer
        {
            Clip = layer["clip"].Text,
            Skill = layer["skill"].Text,
            Entered = layer["entered"].Whole,
            Offset = layer["offset"].Number,
            Travelled = layer["travelled"].Number,
            Speed = layer["speed"].Number,
            Fade = layer["fade"].Number,
            Looked = layer["looked"].Number,
            Heard = layer["heard"].Number,
            By = (int?)layer["by"].WholeOrNull,
            IsInterruptible = layer["interruptible"].IsTrue,
            HandBack = layer["hand_back"].NumberOrNull,
        };

        public Layer Copy() => (Layer)MemberwiseClone();
    }
}
