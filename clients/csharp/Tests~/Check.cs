using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Tests
{
    /// <summary>The tests' assertions. Each throws when it fails.</summary>
    internal static class Check
    {
        public static void True(bool holds, string what = "")
        {
            if (!holds) throw new Exception($"not so: {what}");
        }

        /// <summary>
        /// Checks that two values are equal once converted by <see cref="Plain"/>. Numbers within 0.001 count as equal.
        /// </summary>
        public static void Same(object? found, object? wanted, string what = "")
        {
            var differences = Differences(Plain.Of(found), Plain.Of(wanted), what).ToList();
            True(differences.Count == 0, string.Join("; ", differences.Take(5)));
        }

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new Exception($"no {typeof(T).Name} was thrown");
        }

        private static IEnumerable<string> Differences(object? left, object? right, string path) => (left, right) switch
        {
            (double a, double b) when Math.Abs(a - b) < 1e-3 => Enumerable.Empty<string>(),
            // The server omits a field that a player may not see, whereas the C# class has an empty collection.
            (ICollection { Count: 0 }, null) => Enumerable.Empty<string>(),
            (Dictionary<string, object?> a, Dictionary<string, object?> b) => a.Keys.Union(b.Keys)
                .SelectMany(key => Differences(a.GetValueOrDefault(key), b.GetValueOrDefault(key), $"{path}.{key}")),
            (List<object?> a, List<object?> b) when a.Count == b.Count =>
                a.SelectMany((item, index) => Differences(item, b[index], $"{path}[{index}]")),
            _ => Equals(left, right) ? Enumerable.Empty<string>() : new[] { $"{path}: {Plain.Json(left)} != {Plain.Json(right)}" },
        };
    }
}
