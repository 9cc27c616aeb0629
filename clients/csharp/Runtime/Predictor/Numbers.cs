using System;

namespace Castline.Predicting
{
    /// <summary>
    /// The server's arithmetic for stats, durations and angles. Keep the order of each sum, so that the results agree.
    /// </summary>
    internal static class Numbers
    {
        public const double Largest = 1e15;
        public const double LongestSeconds = 1e7;
        public const double Farthest = 1e6;

        /// <summary>A tick so late that no room reaches it.</summary>
        public const long Never = 1_000_000_000_000_000;

        private static readonly double[] SineDivisors = { 110, 72, 42, 20, 6 };

        public static double Clamp(double value, double low = -Largest, double high = Largest) =>
            Math.Min(Math.Max(double.IsNaN(value) ? 0 : value, low), high);

        /// <summary>Rounds to the nearest multiple of 1 / <c>scale</c>. A half goes up.</summary>
        public static double Round(double value, double scale = 1) => Math.Floor(value * scale + 0.5) / scale;

        /// <summary>Rounds a duration up to whole ticks.</summary>
        public static long Ticks(double seconds, int tickRate) =>
            seconds > 0 ? Math.Max(1, (long)Math.Ceiling(Math.Min(seconds, LongestSeconds) * tickRate - 0.001)) : 0;

        /// <summary>Whether two numbers differ by no more than a rounding error.</summary>
        public static bool IsNear(double left, double right)
        {
            var gap = Math.Abs(left - right);
            return gap <= 1e-4 && (gap <= 1e-12 || gap <= 1e-9 * Math.Abs(left));
        }

        public static bool IsBelow(double left, double right) => left < right && !IsNear(left, right);

        /// <summary>Returns the whole number that a value is near, or else the value.</summary>
        public static double Tidy(double value) => IsNear(value, Round(value)) ? Round(value) : value;

        /// <summary>Adds two numbers. A sum that misses a whole number only by rounding becomes that number.</summary>
        public static double Add(double left, double right)
        {
            var (total, a, b) = (left + right, Math.Abs(left), Math.Abs(right));
            var gap = Math.Abs(total - Round(total));
            return gap <= 1e-4 && gap <= 1e-8 * Math.Min(a, b) + 1e-14 * Math.Max(a, b) ? Round(total) : total;
        }

        /// <summary>Limits a stat to its bounds. A value that is near a bound becomes that bound.</summary>
        public static double Fit(double value, double low, double high) =>
            IsNear(value, low) ? low : IsNear(value, high) ? high : Clamp(value, low, high);

        /// <summary>Wraps an angle to the range from 0 up to 360 degrees, in hundredths.</summary>
        public static double AsFacing(double degrees) => (Round(degrees * 100) % 36000 + 36000) % 36000 / 100;

        /// <summary>Returns the unit vector of an angle, by the server's series. Math.Sin differs between machines.</summary>
        public static Point Direction(double degrees)
        {
            var quarters = Math.Floor(degrees / 90 + 0.5);
            var radians = (degrees - 90 * quarters) * Math.PI / 180;
            var (square, series) = (radians * radians, 1.0);
            foreach (var divisor in SineDivisors) series = 1 - square / divisor * series;
            var sine = radians * series;
            var (x, y) = (Math.Sqrt(1 - sine * sine), sine);
            for (var turn = 0; turn < ((long)quarters & 3); turn++) (x, y) = (-y, x);
            return new Point(x, y);
        }

        /// <summary>Returns the angle of a vector as a facing, or <c>otherwise</c> if the vector has no length.</summary>
        public static double Heading(double x, double y, double otherwise)
        {
            var (wide, high) = (Math.Abs(x), Math.Abs(y));
            if (wide == 0 && high == 0) return otherwise;
            var slope = high < wide ? high / wide : wide / high;
            var (half, series) = (slope / (1 + Math.Sqrt(1 + slope * slope)), 0.0);
            for (var divisor = 11.0; divisor > 0; divisor -= 2) series = 1 / divisor - half * half * series;
            var degrees = half * series * 360 / Math.PI;
            if (high >= wide) degrees = 90 - degrees;
            if (x < 0) degrees = 180 - degrees;
            return AsFacing(y < 0 ? -degrees : degrees);
        }
    }
}
