using System.Collections.Generic;
using System.Linq;

namespace Castline.Tests
{
    /// <summary>Tests what the client does about a stalled link or server, and when it shows what others do.</summary>
    internal static class StallTests
    {
        private const string Me = "guest-1";

        public static void AnotherActorsClipsAndEventsWaitForItsBody()
        {
            var (server, heard) = (new FakeServer(interpolation: 0.2), new List<string>());
            var own = server.Welcome["actors"].Items.Single(state => state["actor"].Text == Me);
            var other = new Dictionary<string, object?>((Dictionary<string, object?>)own.Value!) { ["actor"] = "bo" };
            server.Say(new object?[] { 100, new object[0], null, new[] { other } });
            server.Room.On<GameEvent>(happened => { if (happened is not ActionEvent) heard.Add($"{happened.Actor} {happened.GetType().Name}"); });
            object Smash(string actor) => new { @event = "clip", actor, controller = "body", layer = "base", actionclip = "smash", playback_time = 0 };
            server.Wait(1000);
            server.Tick(130, null, Smash("bo"), Smash(Me));
            server.Wait(195);
            Check.Same(new[] { heard.Single(), server.Room.Clips("bo")[0].ActionClip }, new[] { $"{Me} ClipEvent", "idle" });
            server.Wait(55);
            var clip = server.Room.Clips("bo")[0];
            Check.Same(new object?[] { heard[1], clip.ActionClip, clip.PlaybackTime }, new object[] { "bo ClipEvent", "smash", 0.05 });
            server.Tick(137, null, Smash("bo"), new { @event = "despawn", actor = "bo" });
            Check.Same(heard.Skip(2), new[] { "bo ClipEvent", "bo DespawnEvent" });
        }

        public static void ABodyWhoseKeysWereReleasedIsNotPredictedToWalkBeforeTheyArriveAgain()
        {
            var server = new FakeServer("shooter");
            // The join's own round trip took no time, and counts until four pongs have come.
            for (var ping = 1; ping <= 4; ping++)
            {
                server.Wait(200);
                server.Say(new { type = "pong", id = ping });
                server.Wait(800);
                server.Tick(100 + 30 * ping);
            }
            server.Room.Input("right");
            server.Wait(300);
            server.Tick(229, 1);
            server.Say(new { type = "released" });
            var corrected = server.Room.Corrected;
            for (var tick = 230; tick <= 234; tick++)
            {
                server.Wait(33);
                server.Tick(tick);
            }
            Check.Same(server.Room.Corrected, corrected);
        }

        public static void ATapGivenWhileTheLinkIsDownLapsesButAHeldKeyAndAMessageDoNot()
        {
            var server = new FakeServer();
            server.Close(1006);
            foreach (var (input, value) in new[] { ("attack", 1), ("attack", 0), ("guard", 1), ("guard", 0), ("guard", 1) }) server.Room.Input(input, value);
            server.Room.Use("dash");
            server.Room.Send("chat");
            server.Wait(4000);
            server.Room.Input("run");
            server.Link.Listener.Opened();
            server.Say(server.Welcome);
            var sent = server.Link.Commands.Select(command => $"{command["input"].Text ?? command["type"].Text} {command["value"].WholeOrNull}");
            Check.Same(sent, new[] { "attack 0", "guard 0", "message ", "run 1", "guard 1" });
            Check.Same(server.Link.Sent.Select(message => message["seq"]).Where(seq => !seq.IsNull), Enumerable.Range(1, 9));
        }

        public static void APressSaysWhenItExpiresAndOneThatLapsedIsSentAgainOnlyIfItIsStillHeld()
        {
            var server = new FakeServer();
            server.Wait(3010);
            foreach (var (input, value) in new[] { ("attack", 1), ("attack", 0), ("guard", 1) }) server.Room.Input(input, value);
            foreach (var seq in new[] { 1, 3 }) server.Say(new { type = "lapsed", seq });
            var sent = server.Link.Commands.Select(command => $"{command["input"].Text} {command["expires"].WholeOrNull}");
            Check.Same(sent, new[] { "attack 220", "attack ", "guard 220", "guard " });
        }

        public static void TheClockStepsBackAfterAStallOfTheServerButNotAfterOneOfTheLink()
        {
            var server = new FakeServer();
            server.Wait(3000);
            foreach (var tick in new[] { 101, 150, 190 }) server.Tick(tick);
            Check.Same(server.Room.Now, 190);
            server.Wait(3000);
            server.Tick(191);
            server.Wait(101);
            server.Tick(194);
            Check.Same(server.Room.Now, 194);
            server.Wait(1000);
            server.Tick(195);
            server.Say(new { type = "pong", id = server.Link.Sent.Last()["id"], tick = 195 });
            Check.Same(server.Room.Now, 195);
        }

        public static void AMatchThatEndsGivesNoError()
        {
            var (server, heard) = (new FakeServer(), new List<string>());
            server.Room.On<GameEvent>(happened => { if (happened is not ActionEvent) heard.Add(happened.GetType().Name); });
            server.Tick(101, null, new { @event = "result", outcome = "draw" });
            server.Say(new { type = "error", error = "room_closed", message = "played to the end" });
            server.Close(1000);
            Check.Same(heard, new[] { "ResultEvent", "ClosedEvent" });
        }
    }
}
