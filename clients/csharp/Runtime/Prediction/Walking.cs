using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>Moves a circular body for one tick, sliding it along walls.</summary>
    /// <remarks>
    /// This is a port of the server's <c>castline.protocol.motion</c>. Prediction needs the two to agree to the last
    /// bit, so keep the order of the arithmetic. The tests check both against protocol/vectors/motion.json.
    /// </remarks>
    internal static class Walking
    {
        // How many wall contacts are resolved in one tick.
        private const int MostSlides = 3;

        // How far a body may overlap a wall. This is twice what rounding can cause in one tick.
        private const double DeepestOverlap = 0.003;

        public static double Length(double x, double y) => Math.Sqrt(x * x + y * y);

        /// <summary>
        /// Returns the velocity for a position of the movement stick. Moving diagonally is no faster than moving
        /// straight.
        /// </summary>
        public static Point Walk(Point stick, double speed)
        {
            var scale = speed / Math.Max(1, Length(stick.X, stick.Y));
            return new Point(Truncate(stick.X * scale), Truncate(stick.Y * scale));
        }

        /// <summary>
        /// Returns the velocity that a body at (x, y) really has on this tick, after walls have stopped or deflected
        /// it.
        /// </summary>
        public static Point Step(List<Wall> walls, double x, double y, Point velocity, double radius, int tickRate)
        {
            var (dx, dy, movedX, movedY) = (velocity.X / tickRate, velocity.Y / tickRate, 0.0, 0.0);
            for (var slide = 0; slide < MostSlides; slide++)
            {
                var (share, hitWall) = (1.0, (Wall?)null);
                foreach (var wall in walls)
                {
                    var contact = wall.Contact(x + movedX, y + movedY, dx, dy, radius);
                    if (contact < share) (share, hitWall) = (contact, wall);
                }
                if (hitWall is null && slide == 0) return velocity;
                (movedX, movedY) = (movedX + dx * share, movedY + dy * share);
                if (hitWall is null) break;
                (dx, dy) = (dx * (1 - share), dy * (1 - share));
                var (ox, oy) = hitWall.Offset(x + movedX, y + movedY);
                var distance = Length(ox, oy);
                if (distance == 0) distance = 1;
                // Remove the part of the move that leads into the wall, and undo any overlap that rounding has caused.
                var pushOut = Math.Max(0, radius + hitWall.Radius - distance) - (dx * ox + dy * oy) / distance;
                (dx, dy) = (dx + pushOut * ox / distance, dy + pushOut * oy / distance);
            }
            var (fullSpeed, moved) = (Length(velocity.X, velocity.Y), Length(movedX, movedY));
            var scale = moved * tickRate > fullSpeed ? fullSpeed / moved : tickRate;
            var (vx, vy) = (Truncate(movedX * scale), Truncate(movedY * scale));
            // In a narrow corner, being pushed out of one wall could push the body through the other, so the body
            // stops.
            foreach (var wall in walls)
            {
                var gap = wall.Gap(x + vx / tickRate, y + vy / tickRate);
                if (gap < radius - DeepestOverlap && gap < wall.Gap(x, y)) return default;
            }
            return new Point(vx, vy);
        }

        /// <summary>Rounds a velocity towards zero to a thousandth, as the server does.</summary>
        public static double Truncate(double velocity) => Math.Truncate(velocity * 1000 * (1 + 1e-12)) / 1000;
    }
}
