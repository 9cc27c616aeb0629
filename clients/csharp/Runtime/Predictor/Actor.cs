using System;
using System.Collections.Generic;
using System.Linq;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>What the predictor asks about the rest of the room.</summary>
    internal interface IWorld
    {
        /// <summary>Returns the velocity that the body really has on a tick, once walls and bodies have stopped it.</summary>
        Point Slide(Point from, Point velocity, long tick, Shove? shove, out bool endsShove);

        /// <summary>Returns where a blink by this move lands.</summary>
        Point Land(Point from, Point move, long tick);

        /// <summary>Returns where another actor's body is, if that is known.</summary>
        (Point At, double Radius)? Body(string actor);
    }

    /// <summary>
    /// The actor that is being predicted, with its stats and statuses. All the parts of the predictor share it. They
    /// change its state and body in place, and add to its events.
    /// </summary>
    internal sealed class Actor
    {
        public Actor(Rules rules, State state, BodyMotion body, long tick, IWorld world) =>
            (Rules, State, Body, Tick, LastMoved, World) = (rules, state.Copy(), body, tick, tick, world);

        public Rules Rules { get; }
        public State State { get; }
        public IWorld World { get; }
        public List<Predicted> Events { get; } = new List<Predicted>();
        public BodyMotion Body { get; set; }
        public long Tick { get; set; }

        /// <summary>The last tick on which the body has had its move.</summary>
        public long LastMoved { get; set; }

        public void Emit(Predicted happening)
        {
            happening.Tick = Tick;
            Events.Add(happening);
        }

        public long Ticks(double seconds) => Numbers.Ticks(seconds, Rules.TickRate);

        public Run? RunOf(SkillRule skill) => State.Runs.GetValueOrDefault(skill.Id);

        /// <summary>Returns the running skill that holds a channel, and its state.</summary>
        public (SkillRule Skill, StateRule State)? Holder(string? channel)
        {
            foreach (var skill in Rules.Skills)
            {
                if (RunOf(skill) is { } run && Array.IndexOf(skill.States[run.Step].Occupies, channel) >= 0) return (skill, skill.States[run.Step]);
            }
            return null;
        }

        /// <summary>Returns the value that a name stands for in an expression.</summary>
        public double Read(string name, in Locals locals = default) => State.Stats.ContainsKey(name) ? Value(name) : name switch
        {
            "self.x" => Body.X,
            "self.y" => Body.Y,
            "self.facing" => Body.Facing,
            "self.velocity" => Walking.Length(Body.Vx, Body.Vy),
            "self.moving" => Body.Vx != 0 || Body.Vy != 0 ? 1 : 0,
            "self.held" => locals.Held,
            "self.stacks" => locals.Stacks,
            "self.strength" => locals.Strength,
            _ => 0,
        };

        /// <summary>Adds up the stacks of the statuses that have a label.</summary>
        public double Stacks(string label)
        {
            var stacks = 0.0;
            foreach (var status in State.Statuses)
            {
                if (Array.IndexOf(status.Labels, label) >= 0) stacks += status.Stacks;
            }
            return stacks;
        }

        public double Base(string stat) => State.Stats.GetValueOrDefault(stat).Base;

        /// <summary>Sets a stat's base, and starts or stops its regeneration and its trigger's window.</summary>
        public void SetBase(string stat, double wanted)
        {
            if (!State.Stats.TryGetValue(stat, out var before)) return;
            var value = Fit(wanted, before.Low, before.High);
            State.Stats[stat] = (value, before.Low, before.High);
            foreach (var regen in Rules.Regens)
            {
                if (regen.Stat != stat) continue;
                var isSetBack = regen.After > 0 && (regen.Drains ? value > before.Base : value < before.Base);
                if (value == (regen.Drains ? before.Low : before.High)) State.Regens.Remove(stat);
                else if (isSetBack || !State.Regens.ContainsKey(stat)) State.Regens[stat] = (Tick + regen.After, 0);
            }
            if (value != 0 && Rules.Triggers.TryGetValue(stat, out var window)) State.Lapses[stat] = Tick + window;
            else State.Lapses.Remove(stat);
        }

        public void AddToBase(string stat, double amount) => SetBase(stat, Add(Base(stat), Clamp(amount)));

        /// <summary>Regenerates stats, and ends the triggers and statuses whose time is up.</summary>
        public void RunTimers()
        {
            foreach (var regen in Rules.Regens)
            {
                while (State.Regens.TryGetValue(regen.Stat, out var timer) && timer.Since + Ticks((timer.Done + 1) * regen.Every) <= Tick)
                {
                    State.Regens[regen.Stat] = (timer.Since, timer.Done + 1);
                    AddToBase(regen.Stat, regen.Add.Of(this));
                }
            }
            foreach (var trigger in Rules.Triggers.Keys)
            {
                if (State.Lapses.TryGetValue(trigger, out var lapses) && lapses <= Tick) SetBase(trigger, 0);
            }
            Release("");
        }

        /// <summary>Adds or renews a status. With a holder, the status lasts until that holder is released.</summary>
        public void GiveStatus(EffectRule effect, Locals locals, string? holder)
        {
            var old = State.Statuses.Find(status => status.Name != null && status.Name == effect.Status);
            var given = old ?? new Status { Name = effect.Status, Labels = effect.Labels ?? Array.Empty<string>(), Tags = effect.Tags };
            // A renewal does not build on the modifiers that it replaces.
            var modifiers = given.Modifiers;
            given.Modifiers = Array.Empty<(string, bool, double)>();
            var stacks = Math.Min(effect.MaxStacks, given.Stacks + Math.Floor(Tidy(effect.Stacks.Of(this, locals))));
            (locals.Stacks, locals.Strength) = (stacks, effect.Strength.Of(this, locals));
            var seconds = holder is null ? effect.For?.Of(this, locals) : null;
            if (stacks <= 0 || (seconds != null && !(seconds > 0)))
            {
                given.Modifiers = modifiers;
                return;
            }
            var ends = seconds is double lasts ? Tick + Ticks(lasts) : Never;
            if (holder != null) given.Holders = given.Holders.Append(holder).ToArray();
            else given.Ends = effect.KeepsBest ? Math.Max(given.Ends, ends) : ends;
            given.Stacks = stacks;
            given.Modifiers = Array.ConvertAll(effect.Modifiers, rule => (rule.Stat, rule.Multiplies, Clamp(rule.Amount.Of(this, locals))));
            if (old is null) State.Statuses.Add(given);
        }

        /// <summary>Lets go of the statuses that a holder kept on, and ends those that nothing holds and are due.</summary>
        public void Release(string holder)
        {
            for (var i = State.Statuses.Count - 1; i >= 0; i--)
            {
                var status = State.Statuses[i];
                if (Array.IndexOf(status.Holders, holder) >= 0) status.Holders = status.Holders.Except(new[] { holder }).ToArray();
                if (status.Holders.Length == 0 && status.Ends <= Tick) State.Statuses.RemoveAt(i);
            }
        }

        /// <summary>Ends the statuses with any of these labels, or all with null. A modifier that a run holds stays.</summary>
        public void Cleanse(string[]? labels) => State.Statuses.RemoveAll(status =>
            (status.Labels.Length > 0 || status.Holders.Length == 0) && (labels is null || status.Tags.Any(labels.Contains)));

        private double Value(string stat)
        {
            var (added, factor, (value, low, high)) = (0.0, 1.0, State.Stats[stat]);
            foreach (var status in State.Statuses)
            {
                foreach (var modifier in status.Modifiers)
                {
                    if (modifier.Stat == stat && modifier.Multiplies) factor *= modifier.Amount;
                    else if (modifier.Stat == stat) added = Add(added, modifier.Amount);
                }
            }
            return added == 0 && factor == 1 ? value : Fit(Tidy(Add(value, added) * factor), low, high);
        }
    }
}
