using System;

namespace Castline
{
    /// <summary>
    /// A wall in the shape of a capsule: all the points within <see cref="Radius"/> of the line segment from
    /// <see cref="A"/> to <see cref="B"/>.
    /// </summary>
    public sealed class Wall
    {
        // A move that approaches the wall by less than this counts as parallel to the wall.
        private const double Grazing = 1e-12;

        // With _uy, the unit vector from A to B.
        private readonly double _ux;
        private readonly double _uy;
        private readonly double _length;

        internal Wall(Data wall)
        {
            A = new Point(wall[0].Number, wall[1].Number);
            B = new Point(wall[2].Number, wall[3].Number);
            Radius = wall[4].Number;
            _length = Walking.Length(B.X - A.X, B.Y - A.Y);
            (_ux, _uy) = _length > 0 ? ((B.X - A.X) / _length, (B.Y - A.Y) / _length) : (1, 0);
        }

        /// <summary>Makes a pillar that stands for a body. <see cref="StandAt"/> places it.</summary>
        internal Wall() => _ux = 1;

        /// <summary>One end of the wall's centre line.</summary>
        public Point A { get; private set; }

        /// <summary>The other end of the wall's centre line. It equals <see cref="A"/> for a round pillar.</summary>
        public Point B { get; private set; }

        /// <summary>Half of the wall's thickness.</summary>
        public double Radius { get; private set; }

        internal void StandAt(double x, double y, double radius) => (A, B, Radius) = (new Point(x, y), new Point(x, y), radius);

        /// <summary>Returns the vector to (x, y) from the nearest point on the wall's centre line.</summary>
        internal (double X, double Y) Offset(double x, double y)
        {
            (x, y) = (x - A.X, y - A.Y);
            var along = Math.Clamp(x * _ux + y * _uy, 0, _length);
            return (x - along * _ux, y - along * _uy);
        }

        /// <summary>
        /// Returns the distance from (x, y) to the wall's surface, which is negative inside the wall.
        /// </summary>
        internal double Gap(double x, double y)
        {
            var (ox, oy) = Offset(x, y);
            return Walking.Length(ox, oy) - Radius;
        }

        /// <summary>
        /// Returns the fraction of the move (dx, dy) after which a circle that starts at (x, y) touches the wall. The
        /// result is above 1 if the circle does not touch the wall during the move.
        /// </summary>
        internal double Contact(double x, double y, double dx, double dy, double radius)
        {
            var reach = radius + Radius;
            var (ox, oy) = Offset(x, y);
            if (ox * dx + oy * dy >= -Grazing) return double.PositiveInfinity;
            if (ox * ox + oy * oy <= reach * reach) return 0;
            (x, y) = (x - A.X, y - A.Y);
            var side = y * _ux - x * _uy;
            var closing = (dx * _uy - dy * _ux) * (side < 0 ? -1 : 1);
            if (closing > 0)
            {
                var share = Math.Max(0, Math.Abs(side) - reach) / closing;
                var along = (x + share * dx) * _ux + (y + share * dy) * _uy;
                if (along >= 0 && along <= _length) return share;
            }
            // The circle misses the wall's flat side, but it may still touch one of the rounded ends.
            var far = CircleContact(x - _length * _ux, y - _length * _uy, dx, dy, reach);
            return Math.Min(CircleContact(x, y, dx, dy, reach), far);
        }

        /// <summary>
        /// Returns the fraction of the move (dx, dy) after which the point (x, y) comes within <c>reach</c> of the
        /// origin. The result is above 1 if the move ends before that.
        /// </summary>
        private static double CircleContact(double x, double y, double dx, double dy, double reach)
        {
            var (outside, closing) = (x * x + y * y - reach * reach, -(x * dx + y * dy));
            if (outside <= 0) return 0;
            var discriminant = closing * closing - (dx * dx + dy * dy) * outside;
            return closing > 0 && discriminant >= 0 ? outside / (closing + Math.Sqrt(discriminant)) : double.PositiveInfinity;
        }
    }
}
