using System;
using System.Linq;
using System.Reflection;

namespace Castline.Tests
{
    /// <summary>
    /// The test runner. With no arguments, it runs every public static method of the classes whose names end in Tests.
    /// Given a room's address, it plays there with <see cref="KitPlayer"/>, and given a name too, it runs
    /// <see cref="SeatKeeper"/>. With <c>--versions</c> first, it runs <see cref="VersionStater"/>, and with
    /// <c>--rematch</c> first, <see cref="RematchPlayer"/>. <c>--only</c> names one class of tests to run, and
    /// <c>--in-step</c> runs <see cref="InStepPlayer"/>.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.FirstOrDefault() == "--versions") return VersionStater.Try(arguments[1], arguments[2..]);
            if (arguments.FirstOrDefault() == "--rematch") return RematchPlayer.Play(arguments[1]);
            if (arguments.FirstOrDefault() == "--in-step") return InStepPlayer.Play(Plain.Parse(arguments[1]));
            if (arguments.FirstOrDefault() == "--only") return RunTests(arguments[1]);
            if (arguments.Length > 1) return SeatKeeper.Keep(arguments[0], arguments[1], arguments.ElementAtOrDefault(2));
            return arguments.Length > 0 ? KitPlayer.Play(arguments[0]) : RunTests("Tests");
        }

        private static int RunTests(string endOfClassName)
        {
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith(endOfClassName))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToList();
            var failed = 0;
            foreach (var test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException error)
                {
                    failed++;
                    Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
            return failed == 0 && tests.Count > 0 ? 0 : 1;
        }
    }
}
