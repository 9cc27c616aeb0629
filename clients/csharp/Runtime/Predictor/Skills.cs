using System;
using System.Collections.Generic;
using System.Linq;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>Decides when the predicted actor's skills may start, wait or be interrupted.</summary>
    internal sealed class Skills
    {
        private readonly Actor _actor;
        private readonly State _state;
        private long _nextAge;

        public Skills(Actor actor)
        {
            (_actor, _state, Runs) = (actor, actor.State, new Runs(actor));
            foreach (var request in _state.Requests.Values) _nextAge = Math.Max(_nextAge, request.Age + 1 ?? 0);
        }

        public Runs Runs { get; }

        /// <summary>Returns the index of the state that is running, or else of the state that a use would start.</summary>
        public int Step(SkillRule skill) =>
            _actor.RunOf(skill)?.Step ?? (_state.Combos.TryGetValue(skill.Id, out var combo) && _actor.Tick <= combo.Ends ? combo.Step : 0);

        /// <summary>Returns the ticks that are left of the skill's cooldown.</summary>
        public long CooldownLeft(SkillRule skill) => Math.Max(0, _state.Cooldowns.GetValueOrDefault(skill.Id).Ends - _actor.Tick);

        /// <summary>Returns why a state cannot start now. The server answers for whatever the rules leave out.</summary>
        public Blockers BlockersOf(SkillRule skill, int step, string? target)
        {
            var (state, found) = (skill.States[step], _state.Blockers.GetValueOrDefault(skill.Id) & skill.ServerBlockers);
            if (skill.Blocked.Holds(_actor) || state.BreaksWhen.Holds(_actor)) found |= Blockers.Blocked;
            if (step == 0 && CooldownLeft(skill) > 0) found |= Blockers.Cooldown;
            foreach (var (stat, amount) in Price(state))
            {
                if (IsBelow(_actor.Base(stat), amount) || IsBelow(_actor.Read(stat), amount)) found |= Blockers.Cost;
            }
            if (!state.Requires.Holds(_actor)) found |= Blockers.Requires;
            var isTooFar = state.Range != null && _actor.Rules.Body != null && _actor.GapTo(target) is double gap
                && IsBelow(Math.Max(0, state.Range.Of(_actor)), gap);
            return state.Aim == "target" && (target is null || isTooFar) ? found | Blockers.Range : found;
        }

        /// <summary>Whether the skill could start now with no wait, which is when a held key repeats it.</summary>
        public bool IsReady(SkillRule skill) =>
            _actor.RunOf(skill) is null
            && !_state.Requests.ContainsKey(skill.Id)
            && Holders(skill.States[Step(skill)], Array.Empty<SkillRule>()).Length == 0
            && BlockersOf(skill, Step(skill), _state.Target) == Blockers.None;

        /// <summary>Asks to use a skill, and returns whether it started or was left waiting.</summary>
        public bool Use(SkillRule skill, Use use)
        {
            var state = skill.States[Step(skill)];
            if (state.Aim == "point") use.Point ??= _state.AimAt;
            if (!(_actor.RunOf(skill) is { } run) || Yields(skill, skill)) return Try(skill, use);
            if (skill.Toggle && !run.IsStopped && run.Phase != Phase.Recovery)
            {
                Runs.Stop(skill, run);
                return false;
            }
            return state.InputBuffer > 0 && Wait(skill, use, isBuffered: true, state.InputBuffer);
        }

        public void Stop(SkillRule skill)
        {
            if (_state.Requests.TryGetValue(skill.Id, out var request))
            {
                request.IsStopped = true;
                _state.Requests[skill.Id] = request;
            }
            if (_actor.RunOf(skill) is { } run) Runs.Stop(skill, run);
        }

        /// <summary>Tries again each waiting request that no longer has to wait.</summary>
        public void Serve()
        {
            if (_state.Requests.Count == 0) return;
            var line = _actor.Rules.Skills.Where(skill => _state.Requests.ContainsKey(skill.Id) && (skill.CutsIn || _actor.RunOf(skill) is null));
            foreach (var skill in line.OrderBy(ServingOrder).ToArray())
            {
                if (!_state.Requests.TryGetValue(skill.Id, out var request) || !CanServe(skill, request)) continue;
                _state.Requests.Remove(skill.Id);
                Try(skill, request);
            }
        }

        /// <summary>Interrupts each skill that an interrupt stat or its breaks_when stops. Returns whether a run ended.</summary>
        public bool InterruptBlocked()
        {
            var isCut = false;
            foreach (var skill in _actor.Rules.Skills)
            {
                var run = _actor.RunOf(skill);
                var isBroken = run != null && run.Phase != Phase.Recovery && skill.States[run.Step].BreaksWhen.Holds(_actor);
                if (!isBroken && !skill.Blocked.Holds(_actor)) continue;
                isCut |= run != null;
                Interrupt(skill);
            }
            return isCut;
        }

        private void Interrupt(SkillRule skill)
        {
            _state.ResetCombo(skill.Id);
            if (_actor.RunOf(skill) is { } run) Runs.CutShort(skill, run);
            _state.Requests.Remove(skill.Id);
        }

        private (string Stat, double Amount)[] Price(StateRule state) =>
            Array.ConvertAll(state.Cost, cost => (cost.Stat, Clamp(cost.Amount.Of(_actor))));

        /// <summary>Returns the skills, other than the yielding ones, whose runs hold channels that the state needs.</summary>
        private SkillRule[] Holders(StateRule state, SkillRule[] yielding) => Array.FindAll(_actor.Rules.Skills, skill =>
            _actor.RunOf(skill) != null && !yielding.Contains(skill) && state.Occupies.Any(channel => _actor.Holder(channel)?.Skill == skill));

        /// <summary>Whether a run of <c>running</c> has a cancel window open for the skill <c>wanted</c>.</summary>
        private bool Yields(SkillRule running, SkillRule wanted)
        {
            if (!(_actor.RunOf(running) is { } run)) return false;
            var elapsed = _actor.Tick - run.Started;
            foreach (var (into, phase, after, lasts) in running.States[run.Step].Cancels)
            {
                if (into != wanted.Id || phase != run.Phase || elapsed < _actor.Ticks(after / run.Speed)) continue;
                if (!(lasts is double seconds) || elapsed <= _actor.Ticks((after + seconds) / run.Speed)) return true;
            }
            return false;
        }

        /// <summary>Returns the step of <c>wanted</c> with which the running skill's combo goes on, if it names one.</summary>
        private int? NextStep(SkillRule running, SkillRule wanted)
        {
            foreach (var (id, step) in running.States[Step(running)].Next)
            {
                if (id == wanted.Id) return step;
            }
            return null;
        }

        /// <summary>Returns the step that a use of the skill would start, and the skills whose runs it would cancel.</summary>
        private (int Step, SkillRule[] Yielding) ToStart(SkillRule skill)
        {
            var yielding = Array.FindAll(_actor.Rules.Skills, other => Yields(other, skill));
            var next = yielding.Select(other => NextStep(other, skill)).FirstOrDefault(step => step != null);
            return (next ?? (yielding.Contains(skill) ? 0 : Step(skill)), yielding);
        }

        private bool CanServe(SkillRule skill, Use request)
        {
            var (step, yielding) = ToStart(skill);
            if (_actor.RunOf(skill) != null && !yielding.Contains(skill)) return false;
            if (request.IsBuffered) return true;
            if (skill.CooldownWindow > 0 && step == 0 && CooldownLeft(skill) > 0) return false;
            return skill.States[step].OnConflict != "queue" || Holders(skill.States[step], yielding).Length == 0;
        }

        /// <summary>The next step of a combo goes first. Then come higher priority, buffered before queued, and older.</summary>
        private (bool, double, bool, long) ServingOrder(SkillRule skill)
        {
            var (request, step, after) = (_state.Requests[skill.Id], Step(skill), _state.Combos.GetValueOrDefault(skill.Id).After);
            var givesWay = _actor.Rules.Skill(after.Skill)?.States.ElementAtOrDefault(after.Step)?.InterruptibleTransition == true;
            return (!(request.IsBuffered && step > 0 && !givesWay), -skill.States[step].Priority, !request.IsBuffered, request.Age ?? 0);
        }

        /// <summary>Starts the skill, leaves the use waiting or refuses it. Returns false only if it was refused.</summary>
        private bool Try(SkillRule skill, Use use)
        {
            if (!skill.IsPredicted) return false;
            var (step, yielding) = ToStart(skill);
            var state = skill.States[step];
            var (price, blockers) = (Price(state), BlockersOf(skill, step, use.Target));
            var queueWindow = state.OnConflict == "queue" ? state.QueueWindow : 0;
            if (blockers != Blockers.None)
            {
                var left = CooldownLeft(skill);
                return blockers == Blockers.Cooldown && left <= skill.CooldownWindow && Wait(skill, use, isBuffered: false, Math.Max(left, queueWindow));
            }
            var holders = Holders(state, yielding);
            if (holders.Length > 0 && state.OnConflict == "queue") return Wait(skill, use, isBuffered: false, queueWindow);
            if (holders.Any(holder => state.OnConflict != "preempt" || holder.States[Step(holder)].Priority >= state.Priority)) return false;
            foreach (var holder in holders) Interrupt(holder);
            _state.Requests.Remove(skill.Id);
            foreach (var other in yielding)
            {
                if (_actor.RunOf(other) is { } run && NextStep(other, skill) != null) Runs.FinishEarly(other, run);
                else Interrupt(other);
            }
            Runs.Start(skill, step, use, price);
            return true;
        }

        /// <summary>Queues or buffers a use. It replaces any earlier request for the skill, and keeps its place in line.</summary>
        private bool Wait(SkillRule skill, Use use, bool isBuffered, long window)
        {
            use.Age = _state.Requests.GetValueOrDefault(skill.Id).Age ?? use.Age ?? _nextAge++;
            (use.IsBuffered, use.Closes) = (isBuffered, _actor.Tick + window);
            _state.Requests[skill.Id] = use;
            return true;
        }
    }
}
