using System;
using System.Collections.Generic;
using System.Linq;
using Castline.Predicting;

namespace Castline
{
    /// <summary>Answers the predictor's questions about walls and other bodies, from what the mirror holds.</summary>
    internal sealed class Surroundings : IWorld
    {
        // A body that walks along a wall may have sunk this far into it, and must still be able to blink along it.
        private const double Sunk = 0.003;

        // The walls near the body are picked out with this many ticks' moves to spare, so that they are seldom picked.
        private const int SpareMoves = 20;

        // Solid bodies count if the body could reach them within this time.
        private const double NeighbourhoodSeconds = 1.5;

        private readonly Mirror _mirror;
        private readonly List<Wall> _nearWalls = new List<Wall>();
        private readonly Neighbours _neighbours = new Neighbours();
        private (Wall[]? Among, Point Centre, double Reach) _picked;
        private bool _hasNeighbours;
        private double _radius;

        public Surroundings(Mirror mirror) => _mirror = mirror;

        /// <summary>Returns the farthest point of a blink at which a body has room. The last four fixed walls are the bounds.</summary>
        public static Point BlinkLanding(IReadOnlyList<Wall> walls, IReadOnlyList<Wall> fixedWalls, Point from, Point move, double radius)
        {
            double Contact(Wall wall) => wall.Contact(from.X, from.Y, move.X, move.Y, radius);
            var inside = fixedWalls.TakeLast(4).Select(Contact).Append(1).Min();
            foreach (var share in walls.Select(Contact).Where(share => share < inside).Append(inside).OrderByDescending(share => share))
            {
                var (x, y) = (from.X + move.X * share, from.Y + move.Y * share);
                if (walls.All(wall => wall.Gap(x, y) >= radius - Sunk) && !IsShutIn(fixedWalls, new Point(x, y), from)) return new Point(x, y);
            }
            return from;
        }

        /// <summary>Readies this world for one run of the predictor. That run may push the solid bodies in it about.</summary>
        public IWorld Begin(Rules rules)
        {
            (_radius, _hasNeighbours) = (rules.Body?.Radius ?? 0, false);
            return this;
        }

        public Point Slide(Point from, Point velocity, long tick, Shove? shove, out bool endsShove)
        {
            var (rate, speed) = (_mirror.Game.TickRate, Walking.Length(velocity.X, velocity.Y));
            PickWalls(_mirror.Walls.Segments(tick), from, speed / rate);
            endsShove = false;
            if (speed == 0 || shove?.ThroughBodies == true) return Walking.Step(_nearWalls, from.X, from.Y, velocity, _radius, rate);
            if (!_hasNeighbours) _neighbours.Find(_mirror, speed, 2 * _radius + speed * NeighbourhoodSeconds);
            _hasNeighbours = true;
            if (shove?.Skill is null) return _neighbours.Step(_nearWalls, from.X, from.Y, velocity);
            var alone = Walking.Step(_nearWalls, from.X, from.Y, velocity, _radius, rate);
            var share = _neighbours.ShareOfDash(from, alone.X / rate, alone.Y / rate);
            endsShove = share < 1;
            return new Point(alone.X * share, alone.Y * share);
        }

        public Point Land(Point from, Point move, long tick) =>
            BlinkLanding(_mirror.Walls.Segments(tick), _mirror.Game.Space!.Walls, from, move, _radius);

        public (Point At, double Radius)? Body(string actor) => _mirror.Find(actor) is { } found && found.Trail.Latest(_mirror.Tick) is { } at
            ? (new Point(at.X, at.Y), found.Kind.Body?.Radius ?? 0)
            : ((Point, double)?)null;

        /// <summary>Returns whether a point is inside a closed line of walls, such as a box, that another is outside of.</summary>
        private static bool IsShutIn(IReadOnlyList<Wall> walls, Point to, Point from)
        {
            static bool Meet(Point one, Point other) => one.X == other.X && one.Y == other.Y;
            static bool IsRightOf(Wall wall, Point point) => wall.A.Y > point.Y != wall.B.Y > point.Y
                && point.X < wall.A.X + (point.Y - wall.A.Y) * (wall.B.X - wall.A.X) / (wall.B.Y - wall.A.Y);
            var line = new List<Wall>();
            bool Encloses(Point point) => line.Count(wall => IsRightOf(wall, point)) % 2 == 1;
            foreach (var wall in walls)
            {
                if (line.Count > 0 && !Meet(line[line.Count - 1].B, wall.A)) line.Clear();
                line.Add(wall);
                if (!Meet(line[0].A, wall.B)) continue;
                if (Encloses(to) && !Encloses(from)) return true;
                line.Clear();
            }
            return false;
        }

        private void PickWalls(Wall[] among, Point from, double move)
        {
            var needed = 2 * _radius + move;
            if (among == _picked.Among && Walking.Length(from.X - _picked.Centre.X, from.Y - _picked.Centre.Y) + needed <= _picked.Reach) return;
            _picked = (among, from, needed + SpareMoves * move);
            _nearWalls.Clear();
            foreach (var wall in among)
            {
                if (wall.Gap(from.X, from.Y) <= _picked.Reach) _nearWalls.Add(wall);
            }
        }
    }
}
