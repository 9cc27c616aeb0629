// The rules that the server sends for the player's own actor. docs/reference/predictor.md explains each field.

using System;
using System.Collections.Generic;

namespace Castline.Predicting
{
    internal sealed class Rules
    {
        /// <summary>The version of the rules that this predictor understands.</summary>
        public const int Version = 1;

        public readonly int TickRate;
        public readonly BodyRule? Body;
        public readonly SkillRule[] Skills;
        public readonly LayerRule[] Layers;
        public readonly (string Name, string[] Inputs, Tree Valid, string? Stat, string[] Skills)[] Actions;
        public readonly (string Stat, Tree Add, double Every, long After, bool Drains)[] Regens;

        /// <summary>For each trigger, the ticks for which it stays set.</summary>
        public readonly Dictionary<string, long> Triggers = new Dictionary<string, long>();

        public Rules(Data rules)
        {
            TickRate = (int)rules["tick_rate"].Whole;
            Body = rules["body"].IsNull ? null : new BodyRule(rules["body"]);
            Skills = rules["skills"].ToArray(skill => new SkillRule(skill));
            Layers = rules["layers"].ToArray(layer => new LayerRule(layer));
            Actions = rules["actions"].ToArray(action =>
                (action["name"].Name, action["inputs"].Names, new Tree(action["valid"]), action["stat"].Text, action["skills"].Names));
            Regens = rules["regens"].ToArray(regen =>
                (regen["stat"].Name, new Tree(regen["add"]), regen["every"].Number, regen["after"].Whole, regen["drains"].IsTrue));
            foreach (var trigger in rules["triggers"].Items) Triggers[trigger[0].Name] = trigger[1].Whole;
        }

        public SkillRule? Skill(string? id)
        {
            foreach (var skill in Skills)
            {
                if (skill.Id == id) return skill;
            }
            return null;
        }

        public static Point? PointOf(Data point) => point.IsNull ? (Point?)null : Point.Read(point);

        public static Phase? PhaseOf(Data name) => name.Text switch
        {
            "windup" => Phase.Windup,
            "active" => Phase.Active,
            "recovery" => Phase.Recovery,
            _ => (Phase?)null,
        };

        public static string NameOf(Phase phase) => phase == Phase.Windup ? "windup" : phase == Phase.Active ? "active" : "recovery";
    }

    internal sealed class BodyRule
    {
        public readonly Tree Speed, Stopped;
        public readonly double Radius;
        public readonly string? MovesWith, TurnsWith;
        public readonly bool LocksOn;
        public readonly Point Low, High;

        public BodyRule(Data body)
        {
            (Speed, Stopped, Radius) = (new Tree(body["speed"]), new Tree(body["stopped"]), body["radius"].Number);
            (MovesWith, TurnsWith, LocksOn) = (body["moves_with"].Text, body["turns_with"].Text, body["locks_on"].IsTrue);
            (Low, High) = (Point.Read(body["bounds"][0]), Point.Read(body["bounds"][1]));
        }
    }

    internal sealed class SkillRule
    {
        public readonly string Id;
        public readonly bool IsPredicted, AutoRepeat, Toggle, CutsIn;
        public readonly Tree Blocked, Cooldown;
        public readonly Tree? Rate;
        public readonly long Charges, CooldownWindow;
        public readonly (Tree Seconds, string Skill)[] Groups;
        public readonly StateRule[] States;
        public readonly Blockers ServerBlockers;

        public SkillRule(Data skill)
        {
            (Id, IsPredicted) = (skill["id"].Name, skill["predicted"].IsTrue);
            (AutoRepeat, Toggle, CutsIn) = (skill["auto_repeat"].IsTrue, skill["toggle"].IsTrue, skill["cuts_in"].IsTrue);
            (Blocked, Cooldown, Rate) = (new Tree(skill["blocked"]), new Tree(skill["cooldown"]), Tree.OrNull(skill["rate"]));
            (Charges, CooldownWindow) = (skill["charges"].Whole, skill["cooldown_window"].Whole);
            Groups = skill["groups"].ToArray(group => (new Tree(group[0]), group[1].Name));
            States = skill["states"].ToArray(state => new StateRule(state));
            ServerBlockers = BlockerNames.Read(skill["server_blockers"]);
        }
    }

    internal sealed class StateRule
    {
        public readonly string Id, OnConflict, Aim;
        public readonly Tree Windup, Active, Recovery, Speed, Requires, BreaksWhen;
        public readonly Tree? Range;
        public readonly Phase? HeldPhase;
        public readonly long MinHold, MaxHold, QueueWindow, InputBuffer, ComboWindow;
        public readonly double Priority, Pace;
        public readonly double? Every;
        public readonly bool InterruptibleTransition;
        public readonly string[] Occupies;
        public readonly (string Skill, int Step)[] Next;
        public readonly (string Into, Phase? Phase, double After, double? For)[] Cancels;
        public readonly (string Stat, Tree Amount)[] Cost;
        public readonly (string Controller, string Layer, string Clip, double Fade, double? Seconds)? Animation;
        public readonly Dictionary<string, EffectRule[]> Effects;

        public StateRule(Data state)
        {
            var (lengths, animation) = (state["lengths"], state["animation"]);
            (Id, OnConflict, Aim) = (state["id"].Name, state["on_conflict"].Name, state["aim"].Name);
            (Windup, Active, Recovery) = (new Tree(lengths["windup"]), new Tree(lengths["active"]), new Tree(lengths["recovery"]));
            (Speed, Requires, BreaksWhen) = (new Tree(state["speed"]), new Tree(state["requires"]), new Tree(state["breaks_when"]));
            (Range, HeldPhase) = (Tree.OrNull(state["range"]), Rules.PhaseOf(state["held_phase"]));
            (MinHold, MaxHold, QueueWindow) = (state["min_hold"].Whole, state["max_hold"].Whole, state["queue_window"].Whole);
            (InputBuffer, ComboWindow) = (state["input_buffer"].Whole, state["combo_window"].Whole);
            (Priority, Pace, Every) = (state["priority"].Number, state["pace"].Number, state["every"].NumberOrNull);
            (InterruptibleTransition, Occupies) = (state["interruptible_transition"].IsTrue, state["occupies"].Names);
            Next = state["next"].ToArray(next => (next[0].Name, (int)next[1].Whole));
            Cancels = state["cancels"].ToArray(window =>
                (window["into"].Name, Rules.PhaseOf(window["phase"]), window["after"].Number, window["for"].NumberOrNull));
            Cost = state["cost"].ToArray(cost => (cost[0].Name, new Tree(cost[1])));
            Effects = state["effects"].ToTable(list => list.ToArray(effect => new EffectRule(effect)));
            if (animation.IsNull) return;
            Animation = (animation["controller"].Name, animation["layer"].Name, animation["clip"].Name,
                animation["fade"].Number, animation["seconds"].NumberOrNull);
        }
    }

    /// <summary>An effect of a skill on its own actor. Which of the fields it uses depends on its verb.</summary>
    internal sealed class EffectRule
    {
        public readonly string Verb, Stat, Name;
        public readonly string? Status;
        public readonly Tree If, Amount, Stacks, Strength, Distance, Count, Turn, Speed, Range;
        public readonly Tree? For, Spread;
        public readonly string[]? Labels;
        public readonly string[] Tags;
        public readonly (string Stat, bool Multiplies, Tree Amount)[] Modifiers;
        public readonly double MaxStacks;
        public readonly bool KeepsBest, ThroughWalls, ThroughBodies;

        public EffectRule(Data effect)
        {
            Tree Read(string key) => new Tree(effect[key]);
            (Verb, Stat, Name, Status) = (effect["do"].Name, effect["stat"].Name, effect["name"].Name, effect["status"].Text);
            (If, Amount, Stacks, Strength) = (Read("if"), Read("amount"), Read("stacks"), Read("strength"));
            (Distance, Turn, Speed, Range) = (Read("distance"), Read("turn"), Read("speed"), Read("range"));
            (Count, Spread, ThroughBodies) = (Read("count"), Tree.OrNull(effect["spread"]), effect["through_bodies"].IsTrue);
            (For, Labels, Tags) = (Tree.OrNull(effect["for"]), effect["labels"].IsNull ? null : effect["labels"].Names, effect["tags"].Names);
            Modifiers = effect["modifiers"].ToArray(modifier => (modifier[0].Name, modifier[1].Text == "multiply", new Tree(modifier[2])));
            (MaxStacks, KeepsBest, ThroughWalls) = (effect["max_stacks"].Number, effect["keeps_best"].IsTrue, effect["through_walls"].IsTrue);
        }
    }

    internal sealed class LayerRule
    {
        public readonly string Controller, Name, Key, Entry;
        public readonly string? Follows;
        public readonly double Fps, Speed;
        public readonly TransitionRule[] Transitions;
        private readonly Dictionary<string, ClipRule> _clips = new Dictionary<string, ClipRule>();

        public LayerRule(Data layer)
        {
            (Controller, Name, Entry, Follows) = (layer["controller"].Name, layer["name"].Name, layer["entry"].Name, layer["follows"].Text);
            (Key, Fps, Speed) = ($"{Controller}/{Name}", layer["fps"].Number, layer["speed"].Number);
            Transitions = layer["transitions"].ToArray(transition => new TransitionRule(transition));
            foreach (var clip in layer["clips"].Items) _clips[clip["name"].Name] = new ClipRule(clip);
        }

        public ClipRule? Clip(string? name) => name is null ? null : _clips.GetValueOrDefault(name);
    }

    internal sealed class ClipRule
    {
        public readonly string Name;
        public readonly double Length, Speed;
        public readonly bool Loop;
        public readonly Tree Factor;
        public readonly IReadOnlyDictionary<string, double>? Weights;
        public readonly (string Name, double At, string? Value)[] Events;

        public ClipRule(Data clip)
        {
            (Name, Length, Speed) = (clip["name"].Name, clip["length"].Number, clip["speed"].Number);
            (Loop, Factor) = (clip["loop"].IsTrue, new Tree(clip["factor"]));
            Weights = clip["weights"].IsNull ? null : clip["weights"].ToTable(weight => weight.Number);
            Events = clip["events"].ToArray(mark => (mark["name"].Name, mark["at"].Number, mark["value"].Text));
        }
    }

    internal sealed class TransitionRule
    {
        public readonly string Name, ToSelf;
        public readonly string? From, To;
        public readonly Tree When;
        public readonly double? ExitTime;
        public readonly double Duration, Offset;
        public readonly bool IsRelative, IsInterruptible, RivalsFirst;
        public readonly int[] Rivals;
        public readonly string[] Triggers;

        public TransitionRule(Data way)
        {
            (Name, ToSelf, From, To) = (way["name"].Name, way["to_self"].Name, way["from"].Text, way["to"].Text);
            (When, ExitTime) = (new Tree(way["when"]), way["exit_time"].NumberOrNull);
            (Duration, Offset, IsRelative) = (way["duration"].Number, way["offset"].Number, way["relative"].IsTrue);
            (IsInterruptible, RivalsFirst) = (way["interruptible"].IsTrue, way["rivals_first"].IsTrue);
            (Rivals, Triggers) = (way["rivals"].ToArray(index => (int)index.Whole), way["triggers"].Names);
        }
    }

    /// <summary>The reasons for which a skill cannot start, in the order in which the server lists them.</summary>
    [Flags]
    internal enum Blockers
    {
        None = 0,
        Blocked = 1,
        Cooldown = 2,
        Cost = 4,
        Requires = 8,
        Range = 16,
        LineOfSight = 32,
    }

    /// <summary>Converts between <see cref="Blockers"/> and the server's names for them.</summary>
    internal static class BlockerNames
    {
        private static readonly string[] Names = { "blocked", "cooldown", "cost", "requires", "range", "line_of_sight" };

        public static Blockers Read(Data names)
        {
            var found = Blockers.None;
            foreach (var name in names.Names)
            {
                if (Array.IndexOf(Names, name) is var bit and >= 0) found |= (Blockers)(1 << bit);
            }
            return found;
        }

        public static string[] Of(Blockers blockers) => blockers == Blockers.None
            ? Array.Empty<string>()
            : Array.FindAll(Names, name => ((int)blockers & 1 << Array.IndexOf(Names, name)) != 0);
    }
}
