using System;
using System.Collections.Generic;
using System.Linq;
using Castline.Predicting;

namespace Castline
{
    /// <summary>Tells game code what the player's own actor does, as soon as that is predicted and only once.</summary>
    /// <remarks>
    /// The same phase is predicted again after every tick, and the server then reports it too. So each event that has
    /// been announced stays on a list until the server's own arrives. An event that matches one on the list is not
    /// announced again. One that is on the list and is no longer predicted was wrong.
    /// </remarks>
    internal sealed class Announcements
    {
        // Each has a number that no other has, and the tick for which it is predicted now, which may not be its own.
        private readonly List<(Predicted Event, long Id, long Tick)> _awaited = new List<(Predicted, long, long)>();
        private long _lastId;
        private Outlook? _reviewed;

        /// <summary>The id of the player's actor, which each announcement carries.</summary>
        public string? Actor { get; set; }

        /// <summary>The announcements that game code has yet to hear, oldest first.</summary>
        public Queue<GameEvent> News { get; } = new Queue<GameEvent>();

        /// <summary>The projectiles that have been predicted and that the server has not reported yet.</summary>
        public IEnumerable<(long Id, PredictedLaunch Launch)> Launches =>
            _awaited.Where(awaited => awaited.Event is PredictedLaunch).Select(awaited => (awaited.Id, (PredictedLaunch)awaited.Event));

        /// <summary>
        /// Takes one of the server's events about the player's actor. If that reports a projectile which was predicted,
        /// the prediction is returned.
        /// </summary>
        public (long Id, PredictedLaunch Launch)? Confirm(GameEvent happened)
        {
            if (!(IdentityOf(happened) is { } identity)) return null;
            var index = _awaited.FindIndex(awaited => IdentityOf(awaited.Event) == identity);
            if (index < 0)
            {
                if (happened is PhaseEvent phase) News.Enqueue(new OwnPhaseEvent(phase.Tick, Actor, phase.Skill, phase.State, phase.Phase, false));
                if (happened is ClipMarkEvent mark)
                {
                    News.Enqueue(new OwnClipMarkEvent(mark.Tick, Actor, mark.Controller, mark.Layer, mark.Clip, mark.Name, mark.Value, false));
                }
                return null;
            }
            var (predicted, id, _) = _awaited[index];
            _awaited.RemoveAt(index);
            if (predicted is PredictedPhase { Phase: Phase.Requested } run)
            {
                var by = happened.Tick - run.Tick;
                if (by == 0) News.Enqueue(new RunConfirmedEvent(happened.Tick, Actor, id, run.Skill, run.State));
                else News.Enqueue(new RunRetimedEvent(happened.Tick, Actor, id, run.Skill, run.State, by));
            }
            return predicted is PredictedLaunch launch ? (id, launch) : ((long, PredictedLaunch)?)null;
        }

        /// <summary>Compares the list with the latest prediction, or with none.</summary>
        public void Review(Outlook? outlook)
        {
            if (outlook == _reviewed && (outlook != null || _awaited.Count == 0)) return;
            _reviewed = outlook;
            var (unmatched, fresh) = (Enumerable.Range(0, _awaited.Count).ToList(), new List<Predicted>());
            foreach (var predicted in outlook?.Events ?? Enumerable.Empty<Predicted>())
            {
                if (!(IdentityOf(predicted) is { } identity)) continue;
                var leeway = Forecast.RetimingSeconds * outlook!.Rules.TickRate;
                var found = unmatched.FindIndex(index => IdentityOf(_awaited[index].Event) == identity && Math.Abs(_awaited[index].Tick - predicted.Tick) <= leeway);
                if (found >= 0)
                {
                    var (first, id, _) = _awaited[unmatched[found]];
                    _awaited[unmatched[found]] = (first, id, predicted.Tick);
                    unmatched.RemoveAt(found);
                }
                else if (predicted.Tick <= outlook.Horizon) fresh.Add(predicted);
            }
            for (var removed = 0; removed < unmatched.Count; removed++) Reject(unmatched[removed] - removed);
            foreach (var predicted in fresh) Announce(predicted);
        }

        /// <summary>Returns what two events share if they are the same thing, or null for one that is not announced.</summary>
        private static (string, string?, string?, string?, Phase?)? IdentityOf(object happening) => happening switch
        {
            PredictedPhase phase => (phase.Skill, phase.State, null, null, phase.Phase),
            PhaseEvent phase => (phase.Skill, phase.State, null, null, phase.Phase),
            PredictedClipMark mark => (mark.Name, mark.Layer.Controller, mark.Layer.Name, mark.Clip, null),
            ClipMarkEvent mark => (mark.Name, mark.Controller, mark.Layer, mark.Clip, null),
            PredictedLaunch launch => (launch.Name, null, null, null, null),
            ObjectEvent { Change: "made" } made => (made.Object.Name, null, null, null, null),
            _ => null,
        };

        private void Reject(int index)
        {
            var (wrong, id, _) = _awaited[index];
            _awaited.RemoveAt(index);
            if (wrong is PredictedPhase { Phase: Phase.Requested } run) News.Enqueue(new RunRejectedEvent(run.Tick, Actor, id, run.Skill, run.State));
        }

        private void Announce(Predicted predicted)
        {
            _awaited.Add((predicted, ++_lastId, predicted.Tick));
            if (predicted is PredictedPhase { Phase: Phase.Requested } run) News.Enqueue(new RunPredictedEvent(run.Tick, Actor, _lastId, run.Skill, run.State));
            if (predicted is PredictedPhase phase) News.Enqueue(new OwnPhaseEvent(phase.Tick, Actor, phase.Skill, phase.State, phase.Phase, true));
            if (predicted is PredictedClipMark mark)
            {
                News.Enqueue(new OwnClipMarkEvent(mark.Tick, Actor, mark.Layer.Controller, mark.Layer.Name, mark.Clip, mark.Name, mark.Value, true));
            }
        }
    }
}
