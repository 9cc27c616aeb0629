using System;
using System.Collections.Generic;
using System.Linq;
using Castline.Predicting;

namespace Castline
{
    /// <summary>Shows the projectiles that the player is predicted to have launched, and hands each to the server's.</summary>
    /// <remarks>
    /// A predicted projectile is a round trip ahead of the server's, which is drawn in the present of the other objects.
    /// So the server's is first drawn where the predicted one was, and flies more slowly until it is where it really is.
    /// </remarks>
    internal sealed class OwnProjectiles
    {
        // The hand-over takes this many times the predicted projectile's lead, so it loses a third of its speed.
        private const int HandoverLeads = 3;
        private const double ShortestHandoverSeconds = 0.1;

        private readonly Mirror _mirror;

        // By the server's uid. The offset is how far the predicted projectile was from the server's on the tick Began.
        private readonly Dictionary<long, (long Id, PredictedLaunch Launch, Point Offset, double Began, double Ticks)> _handovers = new();

        public OwnProjectiles(Mirror mirror) => _mirror = mirror;

        /// <summary>Has the server's object take the place of a predicted projectile.</summary>
        public void Replace(long id, PredictedLaunch launch, long uid, double now, double arrival)
        {
            var objects = _mirror.Objects(now).ToDictionary(live => live.Uid);
            foreach (var ended in _handovers.Keys.Except(objects.Keys).ToArray()) _handovers.Remove(ended);
            if (!objects.TryGetValue(uid, out var real)) return;
            var shown = Predicted(id, launch, arrival).Motion;
            var wanted = Math.Max(HandoverLeads * (arrival - now), ShortestHandoverSeconds * _mirror.Game.TickRate);
            var ticks = Math.Max(1, Math.Min(wanted, real.Ends - now ?? wanted));
            _handovers[uid] = (id, launch, new Point(shown.X - real.Motion.X, shown.Y - real.Motion.Y), now, ticks);
        }

        /// <summary>Returns the server's objects at the moment <c>now</c>, and the launches at <c>arrival</c>.</summary>
        public WorldObject[] Objects(IEnumerable<(long Id, PredictedLaunch Launch)> launches, double now, double arrival)
        {
            var objects = _mirror.Objects(now);
            for (var i = 0; i < objects.Length; i++)
            {
                if (!_handovers.TryGetValue(objects[i].Uid, out var handover)) continue;
                var left = Math.Clamp(1 - (now - handover.Began) / handover.Ticks, 0, 1);
                objects[i].Motion = Moved(handover.Launch, objects[i].Motion, handover.Offset.X * left, handover.Offset.Y * left);
                objects[i].Replaces = -handover.Id;
            }
            return objects.Concat(launches.Select(shot => Predicted(shot.Id, shot.Launch, arrival))).ToArray();
        }

        private WorldObject Predicted(long id, PredictedLaunch launch, double arrival)
        {
            var seconds = Math.Max(0, Math.Min(arrival, launch.Ends) - launch.Tick) / _mirror.Game.TickRate;
            return new WorldObject
            {
                Uid = -id,
                Name = launch.Name,
                Source = _mirror.Own?.Id,
                Team = _mirror.Own?.Team,
                Motion = Moved(launch, launch.Motion, launch.Motion.Vx * seconds, launch.Motion.Vy * seconds),
                Started = launch.Tick,
                Ends = launch.Ends,
                Predicted = true,
            };
        }

        /// <summary>Returns where a move ends. A projectile that walls stop waits at the wall for the server's word.</summary>
        private BodyMotion Moved(PredictedLaunch launch, BodyMotion from, double dx, double dy)
        {
            var share = 1.0;
            if (!launch.ThroughWalls && (dx != 0 || dy != 0))
            {
                foreach (var wall in _mirror.Walls.Segments(_mirror.Tick)) share = Math.Min(share, wall.Contact(from.X, from.Y, dx, dy, 0));
            }
            return new BodyMotion(from.X + dx * share, from.Y + dy * share, from.Vx, from.Vy, from.Facing);
        }
    }
}
