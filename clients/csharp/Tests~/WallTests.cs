using System;

namespace Castline.Tests
{
    /// <summary>Tests that the player's walk is predicted against doors, and against the walls that effects put up.</summary>
    internal static class WallTests
    {
        public static void AWalkStopsAtAClosedDoorAndPassesOnceItOpens()
        {
            var (mirror, xAfter) = WalkingAtTheGate();
            Check.Same(xAfter(20), 2.5);
            Tell(mirror, "down", 1, null);
            Check.Same(xAfter(20), 4.0);
        }

        public static void AWalkWaitsAtARaisedWallUntilTheTickOnWhichTheWallEnds()
        {
            var (mirror, xAfter) = WalkingAtTheGate();
            Tell(mirror, "up", 9, mirror.Tick + 11);
            Check.Same(new[] { xAfter(10), xAfter(11), xAfter(13) }, new[] { 0.5, 0.7, 1.1 });
        }

        private static (Mirror, Func<int, double>) WalkingAtTheGate()
        {
            var mirror = new Mirror(Plain.Parse(Plain.Vectors("doors")["steps"][0]["json"][0].Name));
            var prediction = new Prediction(mirror);
            prediction.Steer("right", 1, mirror.Tick + 1);
            return (mirror, ticks => Math.Round(prediction.Pose(mirror.Tick + ticks, new Windup[0])!.Value.X, 2));
        }

        private static void Tell(Mirror mirror, string change, int uid, long? ends)
        {
            var wall = new { @event = "wall", change, uid, ends, segments = new[] { new[] { 1, -1, 1, 1, 0 } } };
            mirror.Apply(new Data(Plain.Of(new object[] { mirror.Tick, new[] { wall } })));
        }
    }
}
