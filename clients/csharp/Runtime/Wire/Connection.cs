using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Castline
{
    /// <summary>Keeps a player connected to a room, and resumes the session when a socket drops.</summary>
    /// <remarks>
    /// <para>
    /// The server keeps a dropped player's place in the room, called a seat, for a while. Each welcome message carries
    /// a resume token for that seat. After a drop, the client reconnects with exponential backoff and joins with the
    /// token. The server answers with a new welcome, which holds the room's whole state; missed events are not
    /// replayed.
    /// </para>
    /// <para>
    /// Each command has a sequence number, or seq, and is kept until the server's ack reaches that number. After a
    /// resume the client sends the unacknowledged commands again, so none is lost or run twice. It also sends the
    /// inputs that are still held, because the server releases a player's inputs when the socket drops.
    /// </para>
    /// <para>
    /// A socket's own thread answers the server's WebSocket pings even while the game is paused. The client therefore
    /// joins with <c>heartbeat</c>, and the pings that <see cref="Room.Poll"/> sends are that heartbeat. When they
    /// stop, the server releases the inputs and sends <c>released</c>. The client reads that message once it is polled
    /// again, and sends the inputs that are still held.
    /// </para>
    /// <para>
    /// A press or a use lapses if it is held up, so that it does not fire seconds after the player gave it. The client
    /// drops a stale one instead of sending it again. One that is already on its way carries <c>expires</c>, by which
    /// the server drops it.
    /// </para>
    /// </remarks>
    internal sealed class Connection
    {
        /// <summary>A press that is this much later than usual is no longer what the player wants.</summary>
        public const double LapseSeconds = 1;

        // WebSocket close codes. The first three end the session. The client uses the last to close a socket and
        // keep its seat.
        private const int NormalClose = 1000;
        private const int RefusedClose = 1008;
        private const int TooLargeClose = 1009;
        private const int GivingUpClose = 4000;

        private const int LargestMessageBytes = 4096;
        private const int MostUnackedCommands = 1000;
        // The messages that may wait for a Poll. This is minutes of a crowded room, and well above the largest welcome.
        private const int MostUnpolledBytes = 16 * 1024 * 1024;
        private const int KeptFollows = 16;
        private const int MostRedirects = 8;
        private const double SilenceTimeoutSeconds = 5;
        private const double WelcomeTimeoutSeconds = 10;
        private const double FirstBackoffSeconds = 0.05;
        private const double LongestBackoffSeconds = 2;

        private readonly string _url;
        private readonly ITransport _transport;
        private readonly Func<double> _seconds;
        private readonly double _resumeFor;
        private readonly bool _snapshots;
        private readonly bool _predicts;
        private readonly string? _game;
        private readonly string? _version;
        private readonly Action<Data, double> _received;
        private readonly Action _dropped;
        private readonly Expander _expander = new Expander();
        private readonly Random _random = new Random(Guid.NewGuid().GetHashCode());
        private readonly List<Unacked> _unacked = new List<Unacked>();

        // The commands that wait for Flush. They have not been acknowledged, so a resume sends them instead.
        private readonly List<byte[]> _heldBack = new List<byte[]>();

        // The latest follow commands that were not refused. Each join states the last, so that it holds through a resume.
        private readonly List<(string? Actor, long Seq)> _follows = new List<(string?, long)>();

        // What the next socket joins with: at first a ticket or a guest's details, and later the resume token.
        private byte[] _joinMessage;
        private Socket? _socket;

        // The error in the latest message, if it was one. A server that closes a socket on purpose says why just
        // before.
        private CastlineException? _closeReason;
        private bool _wasWelcomed;
        private int _redirects;
        private double _polledAt;
        private double _silentSeconds;
        private double? _retryAt;
        private double? _giveUpAt;
        private double _backoff = FirstBackoffSeconds;

        /// <summary>
        /// Starts connecting. <c>received</c> gets each message with the local time at which it arrived, and
        /// <c>dropped</c> is called when the connection starts trying to resume.
        /// </summary>
        public Connection(string url, JoinOptions options, Func<double> seconds, Action<Data, double> received, Action dropped)
        {
            (_url, _seconds, _received, _dropped) = (url, seconds, received, dropped);
            (_resumeFor, _snapshots, _predicts) = (options.ResumeFor, options.Snapshots, options.Predict);
            (_game, _version) = (options.Game, options.Version);
            _follows.Add((options.Follow, 0));
            _transport = options.Transport ?? new WebSocketTransport();
            var join = NewJoin();
            Token = string.IsNullOrEmpty(options.Resume) ? null : options.Resume;
            if (Token != null) join["resume"] = Token;
            else if (options.Ticket != null) join["ticket"] = options.Ticket;
            else (join["name"], join["spectate"]) = (options.Name, options.Spectate);
            _joinMessage = Encode(join);
            _polledAt = seconds();
            Open(url);
        }

        /// <summary>
        /// Raised when the server has let go of an input that is still held. It gives the input, its value, and the seq
        /// of the command that now presses it again.
        /// </summary>
        public event Action<string, double, long>? PressedAgain;

        /// <summary>True from a welcome until that socket is lost.</summary>
        public bool IsUp { get; private set; }

        /// <summary>True once the session has ended for good.</summary>
        public bool IsOver { get; private set; }

        /// <summary>Why the session ended. It is null if the room closed or the player left.</summary>
        public CastlineException? Failure { get; private set; }

        /// <summary>The token with which to resume, or null while the player has no seat.</summary>
        public string? Token { get; private set; }
        public long LastSeq { get; private set; }
        public double JoinSentAt { get; private set; }

        /// <summary>While this is true, commands wait until <see cref="Flush"/> is called.</summary>
        public bool HoldsBack { get; set; }

        /// <summary>The commands that await their ack, oldest first.</summary>
        public IEnumerable<Message> UnackedCommands => _unacked.Select(unacked => unacked.Command);

        /// <summary>The latest value of each input that the player has set.</summary>
        public Dictionary<string, double> Held { get; } = new Dictionary<string, double>();

        /// <summary>
        /// Handles what the socket has reported, gives up on a silent socket, and reconnects when a backoff is over.
        /// </summary>
        public void Poll()
        {
            var now = _seconds();
            // One frame counts for at most a second, so that a game that was frozen is not mistaken for a dead
            // connection.
            _silentSeconds += Math.Min(1, now - _polledAt);
            _polledAt = now;
            while (_socket is { } socket && socket.TryTake(out var report)) Take(socket, report);
            if (_socket is { HasOverflowed: true })
            {
                Closed(GivingUpClose, new CastlineException("disconnected", "too many messages came between two calls of Poll"));
            }
            if (_socket != null && _silentSeconds > (IsUp ? SilenceTimeoutSeconds : WelcomeTimeoutSeconds))
            {
                Closed(GivingUpClose, new CastlineException("disconnected", "the server has fallen silent"));
            }
            if (_retryAt <= now) Open(_url);
        }

        /// <summary>Ends the session. The close code tells the server whether to keep the seat.</summary>
        public void Close(bool keepsSeat)
        {
            Flush();
            DiscardSocket(keepsSeat ? GivingUpClose : NormalClose);
            End(null);
        }

        /// <summary>
        /// Numbers a command, sends it and returns its seq. A command given while resuming is sent after the next
        /// welcome. One given after the session has ended is never sent.
        /// </summary>
        public long Command(Message command)
        {
            command["seq"] = LastSeq + 1;
            var bytes = Encode(command);
            var input = command.TryGetValue("input", out var name) ? (string?)name : null;
            if (input != null) Held[input] = (double)command["value"]!;
            var lapsesAt = command.IsPress ? _seconds() + LapseSeconds : (double?)null;
            _unacked.Add(new Unacked { Seq = ++LastSeq, Command = command, Input = input, Bytes = bytes, LapsesAt = lapsesAt });
            if (_unacked.Count > MostUnackedCommands) _unacked.RemoveAt(0);
            if (HoldsBack) _heldBack.Add(bytes);
            else Send(bytes);
            return LastSeq;
        }

        /// <summary>Sends at once the commands that are being held back.</summary>
        public void Flush()
        {
            foreach (var bytes in _heldBack) Send(bytes);
            _heldBack.Clear();
            HoldsBack = false;
        }

        /// <summary>Sends a message once. The message is lost if the socket is down.</summary>
        public void Send(byte[] message)
        {
            if (IsUp) _socket?.Link?.Send(message);
        }

        /// <summary>Has each later join state the actor that the command <c>seq</c> follows.</summary>
        public void Follow(string? actor, long seq)
        {
            _follows.Add((actor, seq));
            if (_follows.Count > KeptFollows) _follows.RemoveAt(0);
            if (Token != null) PrepareToResume();
        }

        private void PrepareToResume()
        {
            var join = NewJoin();
            join["resume"] = Token;
            _joinMessage = Encode(join);
        }

        private Message NewJoin()
        {
            var join = new Message("join") { ["snapshots"] = _snapshots, ["heartbeat"] = true };
            if (_predicts) join["prediction"] = Predicting.Rules.Version;
            if (!string.IsNullOrEmpty(_game)) join["game"] = _game;
            if (!string.IsNullOrEmpty(_version)) join["version"] = _version;
            if (_follows.LastOrDefault().Actor is { Length: > 0 } followed) join["follow"] = followed;
            return join;
        }

        private static byte[] Encode(Message message)
        {
            var bytes = MessagePack.Encode(message);
            // The server disconnects a player for good over an oversized message, so refuse to send one.
            if (bytes.Length <= LargestMessageBytes) return bytes;
            throw new CastlineException("too_large", $"a message may take at most {LargestMessageBytes} bytes; send less data");
        }

        private void Open(string url)
        {
            DiscardSocket(GivingUpClose);
            (_closeReason, _retryAt) = (null, null);
            var socket = _socket = new Socket(url, _seconds);
            try
            {
                socket.Link = _transport.Open(url, Connector.Packed, socket);
            }
            catch (Exception error)
            {
                socket.Closed(GivingUpClose, error.Message);
            }
        }

        private void Take(Socket socket, Report report)
        {
            if (report.Message != null) Receive(report.Message, report.At);
            else if (report.CloseCode is int code)
            {
                Closed(code, socket.HasOpened ? null : CastlineException.Unreachable(socket.Url, report.Cause));
            }
            else
            {
                socket.HasOpened = true;
                JoinSentAt = _seconds();
                socket.Link?.Send(_joinMessage);
            }
        }

        private void Receive(byte[] bytes, double at)
        {
            Data message;
            try
            {
                message = _expander.Decode(bytes);
            }
            catch (FormatException error)
            {
                const string Advice = "check that this is a Castline server, and that the transport passes on the subprotocol";
                End(new CastlineException("bad_message", $"cannot read the server: {error.Message}; {Advice}"));
                return;
            }
            var type = Message.TypeOf(message);
            _silentSeconds = 0;
            // An error that has a seq is about one command, and is no reason for the socket to close.
            _closeReason = type == "error" && message["seq"].IsNull
                ? CastlineException.Refusal(message["error"].Name, message["message"].Name)
                : null;
            if (type == "welcome") TakeWelcome(message);
            else if (type == "moved") FollowRedirect(message["url"].Name);
            else if (type == "released") SendHeld(_ => true);
            // A lapsed press is sent again if it is the last word on its input, which the player is then still holding.
            else if (type == "lapsed") SendHeld(input => _unacked.FindLast(sent => sent.Input == input)?.Seq == message["seq"].Whole);
            else if (type == "tick") Acknowledge(message[2].WholeOrNull);
            else if (type == "error" && _follows.RemoveAll(sent => sent.Seq == message["seq"].WholeOrNull) > 0) PrepareToResume();
            if (IsUp) _received(message, at);
        }

        /// <summary>
        /// Stores the new resume token, then resends the unacknowledged commands and the inputs that are still held.
        /// </summary>
        private void TakeWelcome(Data welcome)
        {
            _heldBack.Clear();
            HoldsBack = false;
            Token = welcome["resume"].Name;
            PrepareToResume();
            (_wasWelcomed, IsUp, _giveUpAt, _backoff, _redirects) = (true, true, null, FirstBackoffSeconds, 0);
            // The server refuses a seq at or below the welcome's ack as a duplicate, so numbering goes on above that.
            LastSeq = Math.Max(LastSeq, welcome["ack"].Whole);
            Acknowledge(welcome["ack"].WholeOrNull);
            foreach (var command in _unacked)
            {
                if (command.LapsesAt < _seconds())
                {
                    // A ping takes a stale command's place, so that the ack still reaches its seq.
                    (command.Input, command.LapsesAt) = (null, null);
                    command.Command = new Message("ping") { ["id"] = 0, ["seq"] = command.Seq };
                    command.Bytes = Encode(command.Command);
                }
                Send(command.Bytes);
            }
            SendHeld(input => !_unacked.Exists(sent => sent.Input == input && sent.LapsesAt != null));
        }

        /// <summary>Sends again the inputs that are held, after the server has released them.</summary>
        private void SendHeld(Predicate<string> isNeeded)
        {
            foreach (var (input, value) in new Dictionary<string, double>(Held))
            {
                if (value != 0 && isNeeded(input))
                {
                    var seq = Command(Message.Input(input, value));
                    PressedAgain?.Invoke(input, value, seq);
                }
            }
        }

        private void Acknowledge(long? ack)
        {
            if (ack != null) _unacked.RemoveAll(command => command.Seq <= ack);
        }

        /// <summary>
        /// Joins again at the address in a <c>moved</c> message, which a cluster sends when another server has the
        /// room.
        /// </summary>
        private void FollowRedirect(string url)
        {
            if (++_redirects <= MostRedirects) Open(url);
            else Closed(GivingUpClose, new CastlineException("unreachable", "the servers keep passing the room on"));
            MarkDropped();
        }

        /// <summary>Handles the loss of a socket, by ending the session or by trying to resume it.</summary>
        private void Closed(int code, CastlineException? cause)
        {
            var error = _closeReason ?? cause ?? new CastlineException("disconnected", $"the link closed with code {code}");
            DiscardSocket(GivingUpClose);
            _redirects = 0;
            if (code == NormalClose && _wasWelcomed) End(null);
            else if (Token is null || code == RefusedClose || code == TooLargeClose || error.Error == "room_failed") End(error);
            else TryAgain(error);
        }

        /// <summary>
        /// Schedules the next attempt to resume, or gives up once the time allowed has passed. The backoff is
        /// randomised, so that the clients of a restarted server do not all come back at once.
        /// </summary>
        private void TryAgain(CastlineException error)
        {
            var now = _seconds();
            _giveUpAt ??= now + _resumeFor;
            if (now >= _giveUpAt)
            {
                End(error);
                return;
            }
            _retryAt = now + _backoff * (1 + _random.NextDouble()) / 2;
            _backoff = Math.Min(_backoff * 2, LongestBackoffSeconds);
            MarkDropped();
        }

        private void MarkDropped()
        {
            if (!IsUp) return;
            IsUp = false;
            _dropped();
        }

        private void DiscardSocket(int code)
        {
            _socket?.Link?.Close(code);
            (_socket, _silentSeconds) = (null, 0);
        }

        private void End(CastlineException? failure)
        {
            if (IsOver) return;
            DiscardSocket(GivingUpClose);
            (IsOver, IsUp, Failure, _retryAt) = (true, false, failure, null);
        }

        /// <summary>A command that awaits its ack.</summary>
        private sealed class Unacked
        {
            public long Seq;
            public Message Command = null!;
            public string? Input;
            public byte[] Bytes = Array.Empty<byte>();

            // For a press or a use, the local time after which it is not sent again.
            public double? LapsesAt;
        }

        /// <summary>
        /// Something that happened on a socket: a message, or a close. If neither is set, the socket has opened.
        /// </summary>
        private struct Report
        {
            public byte[]? Message;
            public double At;
            public int? CloseCode;
            public string? Cause;
        }

        /// <summary>
        /// One socket, with a queue that carries its reports from the transport's threads to the thread that polls.
        /// </summary>
        /// <remarks>
        /// Once the queue is full, all later messages are discarded. The socket stays open, which keeps the player's
        /// seat however long the game is paused. The next poll then resumes on a new socket, to get the whole state.
        /// </remarks>
        private sealed class Socket : ILinkListener
        {
            // This is about what the queue and an array's header add to each message.
            private const int OverheadBytes = 64;

            private readonly Func<double> _seconds;
            private readonly ConcurrentQueue<Report> _reports = new ConcurrentQueue<Report>();
            private int _queuedBytes;
            private volatile bool _hasOverflowed;

            public Socket(string url, Func<double> seconds) => (Url, _seconds) = (url, seconds);

            public string Url { get; }
            public ILink? Link { get; set; }
            public bool HasOpened { get; set; }
            public bool HasOverflowed => _hasOverflowed;

            public bool TryTake(out Report report)
            {
                if (!_reports.TryDequeue(out report)) return false;
                if (report.Message != null) Interlocked.Add(ref _queuedBytes, -report.Message.Length - OverheadBytes);
                return true;
            }

            public void Opened() => _reports.Enqueue(default);

            public void Received(byte[] message)
            {
                if (Volatile.Read(ref _queuedBytes) > MostUnpolledBytes) _hasOverflowed = true;
                if (_hasOverflowed) return;
                Interlocked.Add(ref _queuedBytes, message.Length + OverheadBytes);
                // The arrival is timed here and not in Poll, so that the frame rate adds no jitter to the clock.
                _reports.Enqueue(new Report { Message = message, At = _seconds() });
            }

            public void Closed(int code, string? cause) => _reports.Enqueue(new Report { CloseCode = code, Cause = cause });
        }
    }
}
