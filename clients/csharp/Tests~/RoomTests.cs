using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Tests
{
    /// <summary>Tests a Room against a fake server: its clock, events, wind-ups, resuming and errors.</summary>
    internal static class RoomTests
    {
        private const string Me = "guest-1";

        public static void CooldownsGoOnBetweenTicksAndJitterDoesNotMoveTheClock()
        {
            var server = new FakeServer();
            server.Tick(100, null, new { @event = "cooldown", actor = Me, skill = "dash", ends = 130 });
            server.Wait(50);
            Check.Same(server.Room.Cooldown("dash"), 0.05);
            server.Wait(150);
            server.Tick(103);
            Check.Same(server.Room.Now, 106);
            server.Wait(810);
            Check.Same(server.Room.Cooldown("dash"), 1);
        }

        public static void AHeldActionComesOnceOnEveryTick()
        {
            var (server, heard) = (new FakeServer(), new List<(long, bool)>());
            server.Room.On<ActionEvent>(action => { if (action.Actor == Me) heard.Add((action.Tick, action.Pressed)); });
            server.Wait(34);
            server.Tick(101, null, new { @event = "action", actor = Me, action = "run", pressed = true });
            server.Wait(367);
            server.Tick(112, null, new { @event = "action", actor = Me, action = "run", pressed = false });
            server.Wait(300);
            Check.True(heard.SequenceEqual(Enumerable.Range(101, 12).Select(tick => ((long)tick, tick < 112))), string.Join(" ", heard));
        }

        public static void AWindupShowsAtOnceWhereNothingIsInItsWayAndGoesOnItsAck()
        {
            var server = new FakeServer();
            var room = server.Room;
            server.Tick(100, null, new { @event = "blockers", actor = Me, skill = "dash", blockers = new[] { "cooldown" } });
            foreach (var input in new[] { "attack", "guard", "dash" }) room.Input(input);
            server.Wait(50);
            Check.Same(new object?[] { room.Windups.Single().State, room.Clips()[0].ActionClip, room.Clips()[0].Blend }, new object[] { "slash1", "slash1", 0.5 });
            server.Tick(102, 1);
            Check.Same(new object?[] { room.Windups.Count, room.Clips()[0].ActionClip }, new object[] { 0, "idle" });
        }

        public static void AWindupPlaysAtItsSkillsSpeed()
        {
            var server = new FakeServer();
            var animation = server.Room.Game.State("slash", "slash1")!.Animation;
            ((Dictionary<string, object?>)animation.Value!)["speed"] = 2.0;
            server.Room.Input("attack");
            server.Wait(50);
            Check.Same(server.Room.Clips()[0].PlaybackTime, 0.1);
        }

        public static void TheClientResumesWithBackoffAndSendsAgainWhatWasNotRunAndWhatIsHeld()
        {
            var (server, heard, waits) = (new FakeServer(), new List<string>(), new List<int>());
            server.Room.On<GameEvent>(happened => heard.Add(happened.GetType().Name));
            server.Room.Input("run");
            server.Room.Input("guard");
            server.Room.Input("guard", false);
            for (var attempt = 1; attempt < 8; attempt++)
            {
                server.Close(1006);
                if (attempt == 1) server.Room.Target("ana");
                waits.Add(0);
                for (; server.Links.Count == attempt; waits[^1]++) server.Wait(1);
            }
            Check.True(waits[0] <= 51 && waits[6] >= 1000 && waits.Max() <= 2001, string.Join(" ", waits));
            server.Link.Listener.Opened();
            server.Set("ack", 3);
            server.Say(server.Welcome);
            Check.Same(server.Link.Sent[0]["resume"], server.Welcome["resume"]);
            Check.Same(server.Link.Commands, new object[] { new { type = "target", target = "ana", seq = 4 }, new { type = "input", input = "run", value = 1, seq = 5 } });
            Check.Same(heard, new[] { "DroppedEvent", "ResumedEvent" });
        }

        public static void TheJoinOfAResumeStatesTheActorThatTheClientFollows()
        {
            var server = new FakeServer();
            server.Room.Follow("ana");
            Check.Same(server.Link.Commands, new object[] { new { type = "follow", actor = "ana", seq = 1 } });
            foreach (var seq in new[] { server.Room.Follow("nobody"), server.Room.Follow("") })
            {
                server.Say(new { type = "error", error = "unknown_actor", message = "", seq });
            }
            server.Close(1006);
            server.Wait(100);
            server.Link.Listener.Opened();
            server.Say(server.Welcome);
            Check.Same(server.Link.Sent[0]["follow"], "ana");
        }

        public static void TheClientFollowsMovedWithTheSameTicket()
        {
            var server = new FakeServer(ticket: "T", isWelcomed: false);
            server.Say(new { type = "moved", url = "ws://second/" });
            server.Link.Listener.Opened();
            server.Say(server.Welcome);
            Check.Same(new object[] { server.Link.Url, server.Link.Sent[0]["ticket"], server.Room.HasJoined }, new object[] { "ws://second/", "T", true });
        }

        public static void ARefusalSaysWhatToDoAndIsFinal()
        {
            var (server, closed) = (new FakeServer(isWelcomed: false), new List<ClosedEvent>());
            server.Room.On<ClosedEvent>(closed.Add);
            Check.Same(Check.Throws<CastlineException>(() => server.Room.Input("run")).Error, "not_joined");
            server.Say(new { type = "error", error = "unauthorized", message = "no guests" });
            server.Close(1008);
            server.Wait(3000);
            Check.True(closed.Single().Message.StartsWith("no guests; get a new ticket") && server.Links.Count == 1);
        }

        public static void WhatTheServerWouldCloseOverIsNotSent()
        {
            var server = new FakeServer();
            var data = new Dictionary<string, object?> { ["text"] = new string('x', 5000) };
            Check.Same(Check.Throws<CastlineException>(() => server.Room.Send("chat", data)).Error, "too_large");
            Check.Throws<ArgumentOutOfRangeException>(() => server.Room.Input("run", double.NaN));
            Check.True(!server.Link.Commands.Any());
        }

        public static void ASilentLinkIsGivenUpButNotOverAMinutesPause()
        {
            var server = new FakeServer();
            server.Milliseconds += 60_000;
            server.Wait(1000);
            Check.True(server.Room.IsConnected);
            server.Wait(5000);
            Check.True(!server.Room.IsConnected);
        }

        public static void TheClientPromisesAHeartbeatAndHoldsItsKeysAgainAfterTheServerHasReleasedThem()
        {
            var server = new FakeServer();
            server.Room.Input("run");
            server.Room.Input("guard");
            server.Room.Input("guard", false);
            server.Say(new { type = "released" });
            Check.Same(server.Link.Sent[0]["heartbeat"], true);
            Check.Same(server.Link.Commands.Skip(3), new[] { new { type = "input", input = "run", value = 1, seq = 4 } });
        }

        public static void ALongPauseQueuesOnlySoMuchAndThenTheClientResumes()
        {
            var (server, heard) = (new FakeServer(), 0);
            server.Room.On<ErrorEvent>(_ => heard++);
            var megabyte = MessagePack.Encode(Plain.Of(new { type = "error", error = "invalid", message = new string('x', 1 << 20), seq = 1 }));
            void PauseFor(int messages)
            {
                for (heard = 0; messages > 0; messages--) server.Link.Listener.Received(megabyte);
                server.Room.Poll();
            }
            PauseFor(10);
            PauseFor(10);
            Check.Same(new object[] { heard, server.Room.IsConnected }, new object[] { 10, true });
            PauseFor(100);
            Check.Same(new object[] { heard, server.Room.IsConnected }, new object[] { 16, false });
            server.Wait(51);
            server.Link.Listener.Opened();
            server.Say(server.Welcome);
            Check.Same(new object[] { server.Link.Sent[0]["resume"], server.Room.IsConnected }, new object[] { server.Welcome["resume"], true });
        }

        public static void HandlersRunOnlyInPollAndOneThatThrowsStopsNoOther()
        {
            var (server, heard) = (new FakeServer(), 0);
            server.Room.On<StatEvent>(_ => throw new TimeoutException());
            server.Room.On<GameEvent>(happened => heard += happened is ActionEvent ? 0 : 1);
            server.Say(new { type = "weather" });
            var events = new object[] { new[] { 99, 0 }, new { @event = "rain" }, new { @event = "stat", actor = Me, stat = "hp", value = 5, more = 1 } };
            server.Link.Listener.Received(MessagePack.Encode(Plain.Of(new object[] { 101, events })));
            Check.Same(heard, 0);
            Check.Throws<TimeoutException>(server.Room.Poll);
            Check.Same(new[] { heard, server.Room.State().Stats["hp"] }, new[] { 1, 5 });
        }
    }
}
