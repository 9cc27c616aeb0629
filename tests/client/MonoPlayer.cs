// A player that test_csharp.py compiles and runs with Mono, the runtime that Unity's is made from.

using System;
using System.Runtime.InteropServices;
using System.Threading;
using Castline;

/// <summary>
/// Joins a room, prints TCP_NODELAY for each TCP socket of the process, and holds the guard key. It prints the
/// guard's predicted and confirmed phases, pauses until a line comes on standard input, and then plays until the room closes.
/// </summary>
internal static class MonoPlayer
{
    private const int TcpLevel = 6;
    private const int NoDelayOption = 1;

    [DllImport("libc", EntryPoint = "getsockopt")]
    private static extern int GetSocketOption(int descriptor, int level, int option, out int value, ref int size);

    private static void Main(string[] arguments)
    {
        var room = Room.Join(arguments[0]);
        room.On<ClosedEvent>(closed => Console.WriteLine(closed.Error == null ? "closed" : closed.Message));
        for (; !room.HasJoined && !room.IsClosed; Thread.Sleep(4)) room.Poll();
        if (room.IsClosed) return;
        for (var descriptor = 0; descriptor < 256; descriptor++)
        {
            var size = sizeof(int);
            if (GetSocketOption(descriptor, TcpLevel, NoDelayOption, out var isSet, ref size) == 0) Console.WriteLine($"nodelay {isSet}");
        }
        // The rules for prediction follow the welcome.
        for (; room.PredictedNow <= room.Now; Thread.Sleep(4)) room.Poll();
        room.Input("guard");
        Console.WriteLine($"{room.PredictedState().Skills["guard"].Phase} ahead of {room.State().Skills["guard"].Phase}");
        for (; room.State().Skills["guard"].Phase == Phase.Idle; Thread.Sleep(4)) room.Poll();
        Console.ReadLine();
        for (; !room.IsClosed; Thread.Sleep(4)) room.Poll();
    }
}
