using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>Predicts how the player's body slides round, or pushes, the solid bodies that stand near it.</summary>
    /// <remarks>
    /// A body that walks by itself is left out, because the client cannot know where it will go. The tests check this
    /// class against walks that the server recorded in protocol/vectors/leaning.json.
    /// </remarks>
    internal sealed class Neighbours
    {
        // Bodies count as touching up to this multiple of their two radii.
        private const double Touching = 1.05;

        // A body that the player pushes moves at most this multiple of the speed that their masses allow.
        private const double FastestPushed = 1.1;

        // A dash carries on past a body that it meets at less than this cosine.
        private const double Glancing = 0.25;

        // Each body is a pillar, with the share of a push that it takes. The share is 0 if it cannot be pushed.
        private readonly List<(Wall Pillar, double Share)> _bodies = new List<(Wall, double)>();

        // The pillars and the list of obstacles are reused, so that a frame makes no garbage.
        private readonly List<Wall> _pillars = new List<Wall>();
        private readonly List<Wall> _obstacles = new List<Wall>();
        private double _radius;
        private int _rate;

        /// <summary>
        /// Begins a replay of the player's inputs, with the bodies that a walk at this speed could meet within
        /// <c>reach</c> of where the server last had the player.
        /// </summary>
        public void Find(Mirror mirror, double speed, double reach)
        {
            _bodies.Clear();
            var own = mirror.Own;
            (_radius, _rate) = (own?.Kind.Body?.Radius ?? 0, mirror.Game.TickRate);
            if (own is null || !(SolidOf(own) is { } ownSolid) || !(own.Trail.Latest(mirror.Tick) is { } from)) return;
            foreach (var actor in mirror.Actors.Values)
            {
                if (actor == own || !(SolidOf(actor) is { } solid) || !(actor.Trail.Latest(mirror.Tick) is { } at)) continue;
                var info = actor.Kind.Body!;
                if (Walking.Length(at.X - from.X, at.Y - from.Y) > reach + info.Radius) continue;
                if ((solid.PassesAllies || ownSolid.PassesAllies) && own.Team != null && actor.Team == own.Team) continue;
                var itsSpeed = info.SpeedStat is null ? info.Speed ?? 1 : actor.Stat(info.SpeedStat);
                var share = itsSpeed > 0 ? ownSolid.Mass / (ownSolid.Mass + solid.Mass) : 0;
                if (!IsStillOrPushed(at, from, _radius + info.Radius, share * speed)) continue;
                if (_pillars.Count == _bodies.Count) _pillars.Add(new Wall());
                _pillars[_bodies.Count].StandAt(at.X, at.Y, info.Radius);
                _bodies.Add((_pillars[_bodies.Count], share));
            }
        }

        /// <summary>
        /// Returns the velocity that the player's body at (x, y) really has on this tick, and moves the bodies that it
        /// pushes.
        /// </summary>
        public Point Step(List<Wall> walls, double x, double y, Point wanted)
        {
            var velocity = Walking.Step(Obstacles(walls, 0, null), x, y, wanted, _radius, _rate);
            var hasPushed = false;
            foreach (var (pillar, share) in _bodies)
            {
                var (dx, dy) = (velocity.X / _rate, velocity.Y / _rate);
                var when = pillar.Contact(x, y, dx, dy, _radius);
                if (share == 0 || when > 1) continue;
                // The push is along the line between the two centres at the moment when the bodies touch.
                var (apartX, apartY) = (pillar.A.X - x, pillar.A.Y - y);
                var length = Walking.Length(apartX - dx * when, apartY - dy * when);
                var (nx, ny) = ((apartX - dx * when) / length, (apartY - dy * when) / length);
                var gap = Math.Max(0, apartX * nx + apartY * ny - _radius - pillar.Radius);
                var excess = velocity.X * nx + velocity.Y * ny - gap * _rate;
                if (excess <= 0) continue;
                var (given, kept) = (new Point(excess * share * nx, excess * share * ny), excess * (1 - share));
                var moved = Walking.Step(Obstacles(walls, 1, pillar), pillar.A.X, pillar.A.Y, given, pillar.Radius, _rate);
                pillar.StandAt(pillar.A.X + moved.X / _rate, pillar.A.Y + moved.Y / _rate, pillar.Radius);
                (velocity, hasPushed) = (new Point(velocity.X - kept * nx, velocity.Y - kept * ny), true);
            }
            // A wall or a third body may have kept a pushed body from giving way.
            return hasPushed ? Walking.Step(Obstacles(walls, 1, null), x, y, velocity, _radius, _rate) : velocity;
        }

        /// <summary>Returns the share of a dash's move that the player's body makes before it runs into a body.</summary>
        public double ShareOfDash(Point from, double dx, double dy)
        {
            var share = 1.0;
            foreach (var (pillar, _) in _bodies)
            {
                var (x, y, when) = (pillar.A.X - from.X, pillar.A.Y - from.Y, pillar.Contact(from.X, from.Y, dx, dy, _radius));
                var glance = Glancing * (_radius + pillar.Radius) * Walking.Length(dx, dy);
                if (when < share && (x - dx * when) * dx + (y - dy * when) * dy > glance) share = when;
            }
            return share;
        }

        private static SolidInfo? SolidOf(MirroredActor actor)
        {
            if (!(actor.Kind.Body?.Solid is { } solid)) return null;
            for (var i = 0; i < solid.Unless.Count; i++)
            {
                if (actor.Stat(solid.Unless[i]) != 0) return null;
            }
            return solid;
        }

        /// <summary>Whether a body stands still, or moves as it would if only the player were pushing it.</summary>
        private static bool IsStillOrPushed(BodyMotion body, BodyMotion player, double reach, double pushedSpeed)
        {
            var (speed, x, y) = (Walking.Length(body.Vx, body.Vy), body.X - player.X, body.Y - player.Y);
            var isPushedAway = Walking.Length(x, y) <= reach * Touching && body.Vx * x + body.Vy * y > 0;
            return speed == 0 || (isPushedAway && speed <= pushedSpeed * FastestPushed);
        }

        /// <summary>Returns the walls, and each body but <c>except</c> that takes at most this share of a push.</summary>
        private List<Wall> Obstacles(List<Wall> walls, double mostShare, Wall? except)
        {
            if (_bodies.Count == 0) return walls;
            _obstacles.Clear();
            foreach (var wall in walls) _obstacles.Add(wall);
            foreach (var (pillar, share) in _bodies)
            {
                if (share <= mostShare && pillar != except) _obstacles.Add(pillar);
            }
            return _obstacles;
        }
    }
}
