using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Tests
{
    /// <summary>Tests the prediction of the player's own movement, and the interpolation of other actors.</summary>
    internal static class PredictionTests
    {
        public static void TheAimOutlastsAResumeButNotTheStartOfANewMatch()
        {
            var server = new FakeServer("shooter");
            var spawned = server.Room.Pose()!.Value.Facing;
            server.Room.Aim(angle: 123);
            server.Say(server.Welcome);
            Check.Same(server.Room.Pose()!.Value.Facing, 123.0);
            server.Set("match", "next");
            server.Say(server.Welcome);
            Check.Same(server.Room.Pose()!.Value.Facing, spawned);
        }

        public static void GoToLetsGoOfTheWalkingKeysFirst()
        {
            var server = new FakeServer("shooter");
            server.Room.Input("right");
            server.Room.GoTo(new Point(4, 2));
            server.Room.GoTo(null);
            server.Wait(100);
            var sent = server.Link.Commands.ToArray();
            Check.Same(string.Join(" ", sent.Select(command => command["type"].Text)), "input input go_to go_to");
            Check.True(sent[1]["value"].Number == 0 && sent[2]["at"][0].Number == 4 && sent[3]["at"].IsNull);
        }

        public static void AnActorThatBecomesAKindWithNoBodyHasNoPose()
        {
            var server = new FakeServer("shooter");
            server.Say(new object?[] { 100, new object[0], null, new[] { new { actor = "guest-1", kind = "statue" } } });
            Check.True(server.Room.State().Body is null && server.Room.Pose() is null);
        }

        public static void OnesOwnWalkBeginsOnTheNextFrame()
        {
            var (server, room) = DistantServer(speed: 6);
            for (var lap = 0; lap < 12; lap++)
            {
                var x = room.Pose()!.Value.X;
                room.Input("right");
                server.Wait(16);
                Check.True(room.Pose()!.Value.X > x + 0.005, $"lap {lap}");
                server.Wait(60);
                room.Input("right", 0);
                server.Wait(1003);
            }
        }

        public static void WalkingInTheOpenAndAlongAWallNeedsNoCorrection()
        {
            var (server, room) = DistantServer(speed: 6);
            for (var turn = 0; turn < 80; turn++)
            {
                room.Input(new[] { "left", "up", "right", "down", "left" }[turn % 5], turn < 75 && turn % 3 != 0);
                server.Wait(16 * (4 + turn % 7));
            }
            server.Wait(1500);
            var (pose, body) = (room.Pose()!.Value, room.State().Body!.Value);
            Check.Same(new[] { room.Corrected, pose.X, pose.Y }, new[] { 0, body.X, body.Y });
        }

        public static void AGuessThatTheServerDoesNotBearOutIsPutRight()
        {
            var (server, room) = DistantServer(speed: 0);
            var x = room.Pose()!.Value.X;
            room.Input("right");
            server.Wait(100);
            room.Input("right", 0);
            Check.True(room.Pose()!.Value.X > x + 0.4);
            server.Wait(1500);
            Check.Same(room.Pose()!.Value.X, x);
            Check.True(room.Corrected > 0.4);
        }

        public static void AnothersBodyIsShownTwoTicksLateAlongItsPath()
        {
            var (server, shown) = (new FakeServer("shooter"), new List<double>());
            var other = new { actor = "bo", kind = "soldier", body = new { x = 0, y = 0, vx = 0, vy = 0, facing = 0 } };
            server.Say(new object?[] { 100, new object[0], null, new[] { other } });
            server.Wait(100);
            server.Tick(103, null, new { @event = "motion", actor = "bo", x = 0.2, y = 0, vx = 6, vy = 0, facing = 0 });
            for (var frame = 1; frame <= 8; frame++)
            {
                server.Wait(25);
                if (frame == 4) server.Tick(106, null, new { @event = "motion", actor = "bo", x = 0.6, y = 0, vx = 0, vy = 0, facing = 0 });
                shown.Add(server.Room.Pose("bo")!.Value.X);
            }
            Check.Same(shown, new[] { 0, 0.1, 0.25, 0.4, 0.55, 0.6, 0.6, 0.6 });
        }

        /// <summary>
        /// Joins a fake server that is 75 ms away in each direction, and that walks the player's body at this speed.
        /// The client predicts a speed of 6, so any other makes the two disagree.
        /// </summary>
        private static (FakeServer, Room) DistantServer(double speed)
        {
            const int OneWay = 75;
            var server = new FakeServer("shooter", isWelcomed: false);
            server.Milliseconds += 2 * OneWay;
            server.Say(server.Welcome);
            var (walls, body) = (server.Room.Game.Space!.Walls.ToList(), server.Room.State().Body!.Value);
            var (keys, later) = (new Dictionary<string, double>(), new List<(long Due, Action Do)>());
            var (tick, began, taken, ack) = (100L, server.Milliseconds - OneWay, 1, (long?)null);
            void Later(Action action) => later.Add((server.Milliseconds + OneWay, action));
            void Take(Data message)
            {
                if (message["type"].Text == "ping") Later(() => server.Say(new { type = "pong", id = message["id"] }));
                else (keys[message["input"].Name], ack) = (message["value"].Number, message["seq"].Whole);
            }
            server.EachMillisecond = () =>
            {
                foreach (var message in server.Link.Sent.Skip(taken)) Later(() => Take(message));
                taken = server.Link.Sent.Count;
                for (; later.Count > 0 && later[0].Due <= server.Milliseconds; later.RemoveAt(0)) later[0].Do();
                if (server.Milliseconds - began < (tick + 1 - 100) * 1000.0 / 30) return;
                double Axis(string plus, string minus) => keys.GetValueOrDefault(plus) - keys.GetValueOrDefault(minus);
                var wanted = Walking.Walk(new Point(Axis("right", "left"), Axis("up", "down")), speed);
                var velocity = Walking.Step(walls, body.X, body.Y, wanted, 0.45, 30);
                body = new BodyMotion(body.X, body.Y, velocity.X, velocity.Y, 0).After(1.0 / 30);
                var (number, acked) = (++tick, ack);
                var motion = new { @event = "motion", actor = "guest-1", x = body.X, y = body.Y, vx = body.Vx, vy = body.Vy, facing = 0 };
                Later(() => server.Tick(number, acked, motion));
            };
            server.Wait(2500);
            return (server, server.Room);
        }
    }
}
