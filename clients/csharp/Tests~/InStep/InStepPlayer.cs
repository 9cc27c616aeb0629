using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using Castline.Predicting;

namespace Castline.Tests
{
    /// <summary>Plays through the client on a fake clock, in step with a server that tests/client/prediction/lockstep.py runs.</summary>
    /// <remarks>
    /// Each line of input is one stretch of time, with the messages that arrive and the calls that are made in it. Each
    /// line of output has what the client sent, heard and showed meanwhile, in the TypeScript client's spelling.
    /// </remarks>
    internal static class InStepPlayer
    {
        public static int Play(Data options)
        {
            var server = new FakeServer(isWelcomed: false, join: settings =>
            {
                settings.Predict = options["predict"].Value is not false;
                return Room.Join("ws://first/", settings);
            });
            var (room, now) = (server.Room, 0L);
            var (sent, heard, frames) = (new List<object>(), new List<object>(), new List<object>());
            room.On<GameEvent>(happened => heard.Add(Fields(happened, now)));
            while (Console.ReadLine() is { } line)
            {
                var stretch = Plain.Parse(line);
                var arrivals = new Queue<Data>(stretch["arrivals"].Items);
                while (now < stretch["until"].Whole)
                {
                    now++;
                    server.Wait(1);
                    while (arrivals.Count > 0 && arrivals.Peek()[0].Whole <= now) server.Say(AsPacked(arrivals.Dequeue()[1]));
                    foreach (var call in stretch["calls"].Items.Where(call => call[0].Whole == now && room.HasJoined))
                    {
                        if (call[1].Text == "look") frames.Add(Frame(room, now));
                        else Call(room, call[1].Name, call[2], call[3]);
                    }
                    sent.AddRange(server.Link.Sent.Select(message => new object[] { now, message }));
                    server.Link.Sent.Clear();
                }
                Console.WriteLine(Plain.Json(new { sent, heard, frames }));
                foreach (var list in new[] { sent, heard, frames }) list.Clear();
            }
            return 0;
        }

        private static object AsPacked(Data message) =>
            message["type"].Text == "tick" ? new[] { message["tick"], message["events"], message["ack"], message["actors"] } : message;

        private static void Call(Room room, string method, Data first, Data second)
        {
            if (method == "predicts") room.Predicts = first.IsTrue;
            else if (method == "input") room.Input(first.Name, second.Number);
            else if (method == "goTo") room.GoTo(Rules.PointOf(first));
            else if (method == "stop") room.Stop(first.Name);
            else if (method == "target") room.Target(first.Text);
            else if (method == "aim") room.Aim(Rules.PointOf(first["at"]), first["angle"].NumberOrNull);
            else if (method == "use" && second.Keys.Contains("target")) room.Use(first.Name, second["target"].Text, Rules.PointOf(second["at"]));
            else if (method == "use") room.Use(first.Name, Rules.PointOf(second["at"]));
            else throw new ArgumentException($"this player cannot call {method}");
        }

        private static object Frame(Room room, long at) => new
        {
            at,
            moment = room.PredictedNow,
            state = room.PredictedState(),
            pose = room.Pose(),
            clips = room.Clips(),
            room.Objects,
            room.Corrected,
            room.Windups,
            cooldowns = room.State().Skills.Keys.ToDictionary(skill => skill, room.Cooldown),
        };

        private static object Fields(GameEvent happened, long at)
        {
            var name = JsonNamingPolicy.SnakeCaseLower.ConvertName(happened.GetType().Name[..^"Event".Length]);
            var fields = (Dictionary<string, object?>)Plain.Of(happened)!;
            (fields["event"], fields["at"]) = (name.Replace("clip_mark", "clip_event"), at);
            return fields;
        }
    }
}
