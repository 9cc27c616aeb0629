// A fake server and its sockets, on which the tests run a real Room.

using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Tests
{
    /// <summary>
    /// A server that sends only what a test tells it to, with a Room connected to it. Its clock moves only when the
    /// test moves it.
    /// </summary>
    internal sealed class FakeServer : ITransport
    {
        public FakeServer(
            string match = "duel", string? ticket = null, bool isWelcomed = true, double? interpolation = null, Func<JoinOptions, Room>? join = null)
        {
            Welcome = Plain.Parse(Plain.Vectors(match)["steps"][0]["json"][0].Name);
            Set("tick", 100);
            var options = new JoinOptions { Transport = this, Seconds = () => Milliseconds / 1000.0, Ticket = ticket, Interpolation = interpolation };
            Room = join is null ? Room.Join("ws://first/", options) : join(options);
            Link.Listener.Opened();
            Room.Poll();
            if (isWelcomed) Say(Welcome);
        }

        public Room Room { get; }
        public Data Welcome { get; }
        public List<FakeLink> Links { get; } = new List<FakeLink>();

        /// <summary>The socket that the client opened last.</summary>
        public FakeLink Link => Links.Last();
        public long Milliseconds { get; set; } = 1000;
        public Action? EachMillisecond { get; set; }

        public ILink Open(string url, string subprotocol, ILinkListener listener)
        {
            Links.Add(new FakeLink(url, listener));
            return Link;
        }

        /// <summary>Changes a field of the welcome message.</summary>
        public void Set(string key, object value) => ((Dictionary<string, object?>)Welcome.Value!)[key] = Plain.Of(value);

        /// <summary>Delivers a message to the client, and polls the room.</summary>
        public void Say(object message)
        {
            Link.Listener.Received(MessagePack.Encode(Plain.Of(message)));
            Room.Poll();
        }

        public void Tick(long tick, long? ack = null, params object[] events) => Say(new object?[] { tick, events, ack });

        public void Close(int code)
        {
            Link.Listener.Closed(code);
            Room.Poll();
        }

        /// <summary>Advances the clock a millisecond at a time, and polls the room after each.</summary>
        public void Wait(int milliseconds)
        {
            while (milliseconds-- > 0)
            {
                Milliseconds++;
                EachMillisecond?.Invoke();
                Room.Poll();
            }
        }
    }

    /// <summary>The server's end of one socket. It records what the client sends.</summary>
    internal sealed class FakeLink : ILink
    {
        public FakeLink(string url, ILinkListener listener) => (Url, Listener) = (url, listener);

        public string Url { get; }
        public ILinkListener Listener { get; }
        public List<Data> Sent { get; } = new List<Data>();

        /// <summary>The messages that the client has sent, without joins and pings.</summary>
        public IEnumerable<Data> Commands => Sent.Where(message => message["type"].Text is not ("ping" or "join"));

        public void Send(byte[] message) => Sent.Add(MessagePack.Decode(message));

        public void Close(int code)
        {
        }
    }
}
