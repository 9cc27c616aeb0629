using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>A body's recent movement, so that the client can draw it slightly in the past and interpolate.</summary>
    internal sealed class Trail
    {
        public const int KeptSeconds = 2;

        // A change of facing is spread over this many ticks.
        private const double TurnTicks = 2;

        private readonly double _tickRate;

        // Each leg is the straight line from one motion event. An event gives the velocity that brought the body to its
        // position, so the leg began one tick earlier. A body that was placed jumped, and its leg begins on that tick.
        private readonly List<(BodyMotion Motion, long Tick, long Began)> _legs = new List<(BodyMotion, long, long)>();

        public Trail(int tickRate) => _tickRate = tickRate;

        /// <summary>The earliest moment that is kept. A body that has just been placed is drawn at this moment.</summary>
        public double Start => _legs.Count > 0 ? _legs[0].Began : double.NegativeInfinity;

        public void Add(long tick, BodyMotion motion, bool isPlaced)
        {
            while (_legs.Count > 1 && _legs[1].Tick < tick - KeptSeconds * _tickRate) _legs.RemoveAt(0);
            if (isPlaced) _legs.Clear();
            _legs.Add((motion, tick, isPlaced ? tick : tick - 1));
        }

        /// <summary>Returns the body's motion on a tick, extrapolated from its last known velocity.</summary>
        public BodyMotion? Latest(long tick)
        {
            if (_legs.Count == 0) return null;
            var leg = _legs[_legs.Count - 1];
            return leg.Motion.After((tick - leg.Tick) / _tickRate);
        }

        /// <summary>Returns the body's pose at a recent moment, which may lie between two ticks.</summary>
        public BodyPose? At(double tick)
        {
            if (_legs.Count == 0) return null;
            var index = _legs.Count - 1;
            while (index > 0 && _legs[index].Began > tick) index--;
            var leg = _legs[index];
            var moved = leg.Motion.After((Math.Max(tick, leg.Began) - leg.Tick) / _tickRate);
            var before = _legs[Math.Max(0, index - 1)].Motion.Facing;
            var turn = (moved.Facing - before + 540) % 360 - 180;
            var span = index + 1 < _legs.Count ? Math.Clamp(_legs[index + 1].Began - leg.Began, 1, TurnTicks) : TurnTicks;
            var share = Math.Clamp((tick - leg.Began) / span, 0, 1);
            return new BodyPose(moved.X, moved.Y, (before + turn * share + 360) % 360);
        }
    }
}
