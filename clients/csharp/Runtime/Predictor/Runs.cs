using System;
using System.Collections.Generic;
using System.Linq;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>Takes each run of the predicted actor through its phases, and gives its effects on the way.</summary>
    internal sealed class Runs
    {
        private static readonly Phase[] Phases = { Phase.Windup, Phase.Active, Phase.Recovery };

        private readonly Actor _actor;

        public Runs(Actor actor) => (_actor, Layers) = (actor, Array.ConvertAll(actor.Rules.Layers, rule => new LayerMachine(actor, rule)));

        public LayerMachine[] Layers { get; }

        /// <summary>Each action launches a projectile that waits for the next settle.</summary>
        public Queue<Action> Launches { get; } = new Queue<Action>();

        public void Start(SkillRule skill, int step, Use use, (string Stat, double Amount)[] price)
        {
            var state = skill.States[step];
            var speed = Clamp(state.Speed.Of(_actor), 0.01, 100);
            long Length(Tree seconds) => _actor.Ticks(seconds.Of(_actor) / speed);
            var run = new Run { Step = step, Phase = Phase.Windup, Started = _actor.Tick, Ends = Never, Speed = speed, Held = 0 };
            run.Lengths = (Length(state.Windup), Length(state.Active), Length(state.Recovery));
            (run.IsStopped, run.Target, run.Point) = (use.IsStopped, use.Target, use.Point);
            CloseCombos(skill, step);
            _actor.AimRun(state, run);
            _actor.State.Runs[skill.Id] = run;
            _actor.AddToBase("casting", 1);
            Announce(skill, run, Phase.Requested);
            foreach (var (stat, amount) in price) _actor.AddToBase(stat, -amount);
            if (step == 0) BeginCooldowns(skill);
            Give(skill, run, "while_casting", $"{skill.Id}/casting");
            Give(skill, run, "on_start");
            foreach (var layer in Layers) layer.Play(skill, run);
            Enter(skill, run, 0);
        }

        /// <summary>Gives the run's pulses that are due, and ends its phase if that is due.</summary>
        public void Advance(SkillRule skill, Run run)
        {
            while (skill.States[run.Step].Every is double every && run.Phase == Phase.Active)
            {
                if (run.Started + _actor.Ticks((run.Pulses + 1) * every / run.Speed) > Math.Min(_actor.Tick, run.Ends)) break;
                run.Pulses++;
                Give(skill, run, "on_pulse");
            }
            if (run.Ends <= _actor.Tick) MoveOn(skill, run);
        }

        /// <summary>Ends a held phase, once its minimum has passed. A stop that comes before that phase is remembered.</summary>
        public void Stop(SkillRule skill, Run run)
        {
            var state = skill.States[run.Step];
            run.IsStopped = true;
            if (run.Phase != state.HeldPhase) return;
            run.Ends = run.Started + state.MinHold;
            if (run.Ends <= _actor.Tick) MoveOn(skill, run);
        }

        /// <summary>Ends a run that is cancelled into the next step of its combo, which counts as a normal end.</summary>
        public void FinishEarly(SkillRule skill, Run run)
        {
            LeavePhase(skill, run);
            Finish(skill, run);
        }

        public void CutShort(SkillRule skill, Run run)
        {
            LeavePhase(skill, run);
            End(skill, run, Phase.Interrupted);
            if (_actor.State.Shove?.Skill == skill.Id) _actor.State.Shove = null;
            Give(skill, run, "on_interrupt");
        }

        /// <summary>Resets the skill's combo, and those of the other skills that the combo could have gone on with.</summary>
        private void CloseCombos(SkillRule skill, int step)
        {
            var state = _actor.State;
            if (!state.Combos.TryGetValue(skill.Id, out var own)) return;
            foreach (var (id, combo) in state.Combos.ToArray())
            {
                if (id == skill.Id || (step > 0 && !state.Runs.ContainsKey(id) && combo.After == own.After)) state.ResetCombo(id);
            }
        }

        private void BeginCooldowns(SkillRule skill)
        {
            var (tick, cooldowns) = (_actor.Tick, _actor.State.Cooldowns);
            void Begin(string id, long ends)
            {
                if (ends > Math.Max(tick, cooldowns.GetValueOrDefault(id).Ends)) cooldowns[id] = (tick, ends);
            }
            Begin(skill.Id, OwnCooldownEnd(skill));
            foreach (var (seconds, member) in skill.Groups) Begin(member, tick + _actor.Ticks(seconds.Of(_actor)));
        }

        /// <summary>Records a use, and returns the tick from which the skill's rate, cooldown or charges allow the next.</summary>
        private long OwnCooldownEnd(SkillRule skill)
        {
            var (tick, state) = (_actor.Tick, _actor.State);
            if (skill.Rate != null)
            {
                var last = state.Beats.GetValueOrDefault(skill.Id);
                var period = _actor.Rules.TickRate / Clamp(skill.Rate.Of(_actor), 1 / LongestSeconds);
                var beat = state.Beats[skill.Id] = (tick - last < 1 ? last : tick) + period;
                return Math.Max(tick + 1, (long)Math.Ceiling(beat - 0.001));
            }
            var length = _actor.Ticks(skill.Cooldown.Of(_actor));
            if (skill.Charges == 0 || length == 0) return tick + length;
            var returns = (state.Spent.GetValueOrDefault(skill.Id) ?? Array.Empty<long>()).Where(back => back > tick).ToList();
            returns.Add((returns.Count > 0 ? returns[returns.Count - 1] : tick) + length);
            state.Spent[skill.Id] = returns.ToArray();
            return returns.Count >= skill.Charges ? returns[0] : 0;
        }

        private void MoveOn(SkillRule skill, Run run)
        {
            LeavePhase(skill, run);
            Enter(skill, run, Array.IndexOf(Phases, run.Phase) + 1);
        }

        /// <summary>Enters the phase with this index, and passes straight through any phases that last no time.</summary>
        private void Enter(SkillRule skill, Run run, int index)
        {
            var (tick, state) = (_actor.Tick, skill.States[run.Step]);
            for (; index < Phases.Length; index++)
            {
                var (phase, hold) = (Phases[index], run.IsStopped ? state.MinHold : state.MaxHold);
                (run.Phase, run.Started, run.Ends) = (phase, tick, tick + (phase == state.HeldPhase ? hold : run.Length(phase)));
                if (phase == state.HeldPhase && !run.IsStopped) run.Held = null;
                Announce(skill, run, phase);
                if (run.Ends > tick) Give(skill, run, $"while_{Rules.NameOf(phase)}", $"{skill.Id}/{Rules.NameOf(phase)}");
                if (phase == Phase.Active) Give(skill, run, "on_active");
                if (run.Ends > tick) return;
                run.Held ??= 0;
            }
            Finish(skill, run);
        }

        private void LeavePhase(SkillRule skill, Run run)
        {
            if (run.Phase == skill.States[run.Step].HeldPhase) run.Held = _actor.Tick - run.Started;
            _actor.Release($"{skill.Id}/{Rules.NameOf(run.Phase)}");
        }

        /// <summary>Ends the run normally, and opens the window for the next steps of its combo.</summary>
        private void Finish(SkillRule skill, Run run)
        {
            var state = skill.States[run.Step];
            End(skill, run, Phase.Idle);
            Give(skill, run, "on_end");
            foreach (var (id, step) in state.Next)
            {
                if (!_actor.State.Runs.ContainsKey(id)) _actor.State.Combos[id] = (step, _actor.Tick + state.ComboWindow, (skill.Id, run.Step));
            }
        }

        private void End(SkillRule skill, Run run, Phase phase)
        {
            _actor.State.Runs.Remove(skill.Id);
            _actor.AddToBase("casting", -1);
            _actor.Release($"{skill.Id}/casting");
            foreach (var layer in Layers) layer.EndRun(skill, run);
            Announce(skill, run, phase);
        }

        private void Announce(SkillRule skill, Run run, Phase phase)
        {
            if (skill.IsPredicted) _actor.Emit(new PredictedPhase { Skill = skill.Id, State = skill.States[run.Step].Id, Phase = phase });
        }

        /// <summary>Gives one of the state's lists of effects. Those with a holder last until the holder is released.</summary>
        private void Give(SkillRule skill, Run run, string list, string? holder = null)
        {
            var (actor, state) = (_actor, skill.States[run.Step]);
            if (!state.Effects.TryGetValue(list, out var effects)) return;
            var locals = new Locals { Held = (double)(run.Held ?? actor.Tick - run.Started) / actor.Rules.TickRate };
            double Value(Tree tree) => tree.Of(actor, locals);
            foreach (var effect in effects)
            {
                switch (Value(effect.If) != 0 ? effect.Verb : null)
                {
                    case "add":
                        actor.AddToBase(effect.Stat, Value(effect.Amount));
                        break;
                    case "set":
                        actor.SetBase(effect.Stat, Value(effect.Amount));
                        break;
                    case "multiply":
                        actor.SetBase(effect.Stat, Tidy(actor.Base(effect.Stat) * Value(effect.Amount)));
                        break;
                    case "status":
                        actor.GiveStatus(effect, locals, holder);
                        break;
                    case "cleanse":
                        actor.Cleanse(effect.Labels);
                        break;
                    case "dash" or "push" or "blink":
                        actor.Shove(skill, run, effect, locals);
                        break;
                    case "launch":
                        Launches.Enqueue(actor.PrepareLaunch(state, run, effect, locals));
                        break;
                }
            }
        }
    }
}
