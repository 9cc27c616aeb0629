// Plays the plan on standard input through the C# client, and prints what each frame showed.
// trials.py describes the plan and the frames.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Threading;
using Castline;

var plan = JsonNode.Parse(Console.In.ReadToEnd());
var players = plan["seats"].AsArray().Select(seat => (
    Room: Room.Join((string)seat["url"], new JoinOptions { Predict = (bool)seat["predict"] }),
    Keys: seat["keys"].AsArray(),
    Frames: new List<object[]>(),
    Pressed: new List<double>())).ToList();
for (; players.Any(player => !player.Room.HasJoined && !player.Room.IsClosed); Thread.Sleep(1))
{
    foreach (var player in players) player.Room.Poll();
}
var (watch, frame) = (Stopwatch.StartNew(), (double)plan["frame"]);
double Seconds() => watch.Elapsed.TotalSeconds;
while (Seconds() < (double)plan["seconds"])
{
    foreach (var (room, keys, frames, pressed) in players)
    {
        room.Poll();
        var (time, layer, pose) = (Seconds(), room.Clips()[0], room.Pose().Value);
        frames.Add(new object[] { time, pose.X, pose.Y, layer.ActionClip, layer.PlaybackTime, room.Objects.Count, room.Corrected });
        while (pressed.Count < keys.Count && keys[pressed.Count] is var key && (double)key[0] <= time)
        {
            pressed.Add(Seconds());
            room.Input((string)key[1], (double)key[2]);
        }
    }
    Thread.Sleep(TimeSpan.FromSeconds(frame - Seconds() % frame + 0.001));
}
foreach (var player in players) player.Room.Leave();
Console.WriteLine(JsonSerializer.Serialize(players.Select(player => new { frames = player.Frames, pressed = player.Pressed })));
