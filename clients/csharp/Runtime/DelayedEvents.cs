using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>
    /// Holds back the events that show another actor moving or acting, until that actor is drawn at their tick.
    /// </summary>
    /// <remarks>
    /// A game plays sounds and effects from these events. Heard on arrival, they would come before the pose and the
    /// clip that they belong to, by the whole <see cref="JoinOptions.Interpolation"/>.
    /// </remarks>
    internal sealed class DelayedEvents
    {
        private readonly Handlers _handlers;
        private readonly List<GameEvent> _waiting = new List<GameEvent>();

        public DelayedEvents(Handlers handlers) => _handlers = handlers;

        /// <summary>Passes an event on, or keeps it. <c>own</c> is the id of the player's actor.</summary>
        public void Add(GameEvent happened, string? own)
        {
            // No event of an actor may follow its despawn.
            if (happened is DespawnEvent) ReleaseAllOf(happened.Actor);
            var isDrawn = happened is PhaseEvent or HitEvent or MotionEvent or ClipEvent or ClipMarkEvent or MixEvent or ControllerEvent;
            if (isDrawn && happened.Actor != own) _waiting.Add(happened);
            else _handlers.Call(happened);
        }

        /// <summary>Passes on the waiting events up to a tick. The default is all of them.</summary>
        public void Release(double until = double.PositiveInfinity)
        {
            var count = 0;
            while (count < _waiting.Count && _waiting[count].Tick <= until) _handlers.Call(_waiting[count++]);
            _waiting.RemoveRange(0, count);
        }

        private void ReleaseAllOf(string? actor)
        {
            Predicate<GameEvent> isOfActor = waiting => waiting.Actor == actor;
            _waiting.FindAll(isOfActor).ForEach(_handlers.Call);
            _waiting.RemoveAll(isOfActor);
        }
    }
}
