using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Castline
{
    /// <summary>
    /// One player's or spectator's view of a room, and the way to send it commands. Get one from <see cref="Join"/>,
    /// and call <see cref="Poll"/> on every frame.
    /// </summary>
    /// <remarks>
    /// <para>
    /// Use a room from one thread. Nothing blocks, and the state changes and handlers run only inside
    /// <see cref="Poll"/>. Until <see cref="HasJoined"/> is true, reading the state or giving a command throws a
    /// <see cref="CastlineException"/>.
    /// </para>
    /// <para>
    /// Most commands return a sequence number, or seq, which <see cref="Ack"/> reaches once the server has dealt with
    /// the command. If the server rejects a command, an <see cref="ErrorEvent"/> carries its seq.
    /// </para>
    /// </remarks>
    public sealed class Room : IDisposable
    {

        private readonly Connection _connection;
        private readonly Clock _clock;
        private readonly Pings _pings;
        private readonly Handlers _handlers = new Handlers();
        private readonly DelayedEvents _delayed;
        private readonly double? _interpolation;
        private readonly Func<double> _seconds;
        private Mirror? _mirror;
        private OwnActor? _own;
        private bool _predicts;
        private LocalPlayer? _player;
        private bool _isPolling;

        private Room(string url, JoinOptions options)
        {
            var seconds = _seconds = options.Seconds ?? (() => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency);
            (_interpolation, _predicts) = (options.Interpolation, options.Predict);
            _clock = new Clock(seconds);
            _connection = new Connection(url, options, seconds, Receive, () => _handlers.Call(new DroppedEvent(Mirror.Tick, Actor)));
            _pings = new Pings(_connection, _handlers, seconds);
            _delayed = new DelayedEvents(_handlers);
            _connection.PressedAgain += (input, value, seq) => _player?.PressedAgain(input, value, seq);
        }

        /// <summary>
        /// Whether the room's state has arrived, which the <see cref="JoinedEvent"/> announces. It stays true
        /// afterwards.
        /// </summary>
        public bool HasJoined => _mirror != null;

        /// <summary>
        /// False before the join, while the client is reconnecting, and after the room is closed or left. Commands
        /// given while it is reconnecting are sent once it is back.
        /// </summary>
        public bool IsConnected => _connection.IsUp;

        /// <summary>Whether the session is over for good, which the <see cref="ClosedEvent"/> announces.</summary>
        public bool IsClosed { get; private set; }

        /// <summary>The id of this player's actor, or null for a spectator.</summary>
        public string? Actor { get; private set; }

        /// <summary>
        /// The secret with which <see cref="JoinOptions.Resume"/> takes this seat back, even in another process. Each
        /// resume replaces the token, so save it on the <see cref="JoinedEvent"/> and on each
        /// <see cref="ResumedEvent"/>. It is null while the player has no seat.
        /// </summary>
        public string? ResumeToken => _connection.Token;

        /// <summary>
        /// The match's id, which changes with a rematch and with <c>serve --reload</c>. Older servers send none.
        /// </summary>
        public string? Match { get; private set; }

        /// <summary>
        /// The ids of all the actors that this player can see, including the player's own. This is a live view, so do
        /// not call <see cref="Poll"/> while enumerating it.
        /// </summary>
        public IReadOnlyCollection<string> Actors => _mirror?.Actors.Keys ?? (IReadOnlyCollection<string>)Array.Empty<string>();

        /// <summary>
        /// The game's description: its kinds of actor, skills, animation clips, walls and key bindings.
        /// </summary>
        public GameInfo Game => Mirror.Game;

        /// <summary>How many ticks the server runs in a second.</summary>
        public int TickRate => Game.TickRate;

        /// <summary>
        /// The current time in ticks, with a fraction. This is the server's tick whose events are arriving about now,
        /// so it is one network delay behind the server itself. It steps back only after a resume, or a stall of the
        /// server.
        /// </summary>
        public double Now => _clock.Now;

        /// <summary><see cref="Now"/>, rounded down to a whole tick.</summary>
        public long Tick => (long)Now;

        /// <summary>
        /// The round-trip time in seconds. It is the shortest of the last four pings, which leaves out jitter.
        /// </summary>
        public double Latency => _clock.Latency;

        /// <summary>
        /// The seq of the latest command that the server has run or refused, or null if there has been none.
        /// </summary>
        public long? Ack => Mirror.Ack;

        /// <summary>The phase that the match is in, or null if the game has no phases.</summary>
        public string? Phase => Mirror.Phase;

        /// <summary>The tick on which the phase runs out, or null if it has no fixed length.</summary>
        public long? PhaseEnds => Mirror.PhaseEnds;

        /// <summary>The room's variables, such as a score, by name.</summary>
        public IReadOnlyDictionary<string, double> Variables => Mirror.Variables;

        /// <summary>
        /// The data that the room's scripts publish for clients to show. An actor's cues are in that actor's state.
        /// </summary>
        public IReadOnlyList<Cue> Cues => Mirror.Cues;

        /// <summary>How the match ended, or null while it is still being played.</summary>
        public MatchResult? Result => Mirror.Result;

        /// <summary>
        /// The projectiles and areas that this player can see, at their current positions. They include the player's own
        /// projectiles that the server has not reported yet, which are marked <see cref="WorldObject.Predicted"/>.
        /// </summary>
        public IReadOnlyList<WorldObject> Objects => OwnActor.Objects();

        /// <summary>
        /// Whether the player's actor is shown ahead of the server. Set it to false to see the game as it would feel with
        /// no prediction. A room that was joined without <see cref="JoinOptions.Predict"/> has no rules, and so can
        /// predict little more than a walk.
        /// </summary>
        public bool Predicts
        {
            get => _predicts;
            set
            {
                _predicts = value;
                if (_player != null) _player.Predicts = value;
            }
        }

        /// <summary>
        /// The moment, in ticks, at which the player's own actor is shown. It is a round trip after <see cref="Now"/>
        /// while skills are predicted, and otherwise equal to it.
        /// </summary>
        public double PredictedNow => _player?.Outlook() is null ? Now : _clock.Arrival(Now);

        /// <summary>
        /// The closed doors, and the walls in sight that effects have put up. The fixed walls are in <see cref="Game"/>.
        /// </summary>
        public IReadOnlyList<StandingWall> Walls => Mirror.Walls.Standing;

        /// <summary>
        /// The skills that the client expects to start, because the player has just used them and the server has not
        /// answered yet. <see cref="PredictedState"/> knows more, such as the later steps of a combo.
        /// </summary>
        public IReadOnlyList<Windup> Windups => LocalPlayer.Windups;

        /// <summary>
        /// The total distance by which the server has corrected this player's predicted position. It measures how well
        /// prediction is working.
        /// </summary>
        public double Corrected => LocalPlayer.Corrected;

        internal Mirror Mirror => _mirror ?? throw NotJoined();
        private LocalPlayer LocalPlayer => _player ?? throw NotJoined();
        private OwnActor OwnActor => _own ?? throw NotJoined();

        /// <summary>The tick at which other actors are drawn, which is the interpolation delay before now.</summary>
        private double SeenTick => Now - (_interpolation * TickRate ?? 1 + Math.Ceiling((double)TickRate / (Game.SendRate ?? TickRate)));

        /// <summary>
        /// Starts joining a room, and returns at once. A later <see cref="Poll"/> raises a <see cref="JoinedEvent"/>,
        /// or a <see cref="ClosedEvent"/> that says why the join failed.
        /// </summary>
        /// <param name="url">The room's address, like <c>ws://HOST:PORT/v1/rooms/ROOM/ws</c>.</param>
        /// <param name="options">By default, the player joins as a guest.</param>
        /// <exception cref="ArgumentException">
        /// The address is not a WebSocket URL, or an option is out of range.
        /// </exception>
        public static Room Join(string url, JoinOptions? options = null)
        {
            options ??= new JoinOptions();
            if (!Uri.TryCreate(url, UriKind.Absolute, out var address) || (address.Scheme != "ws" && address.Scheme != "wss"))
            {
                throw new ArgumentException($"'{url}' must be like ws://127.0.0.1:8000/v1/rooms/ROOM/ws", nameof(url));
            }
            if (!(options.ResumeFor >= 0) || !(options.Interpolation is null or (>= 0 and <= 1)))
            {
                throw new ArgumentException("ResumeFor must be 0 or more, and Interpolation from 0 to 1 second", nameof(options));
            }
            return new Room(url, options);
        }

        /// <summary>
        /// Applies what the server has sent, runs the client's timers and calls the event handlers. Call this on every
        /// frame.
        /// </summary>
        /// <remarks>
        /// If a handler throws, the other handlers still run, and the exception is thrown from here afterwards. Several
        /// exceptions are thrown together as an <see cref="AggregateException"/>.
        /// </remarks>
        /// <exception cref="InvalidOperationException">The call was made from inside a handler.</exception>
        public void Poll()
        {
            if (_isPolling) throw new InvalidOperationException("Poll must not be called from a handler");
            _isPolling = true;
            try
            {
                _connection.Poll();
                _player?.Poll();
                _pings.Poll();
                _own?.Review();
                Announce();
                if (HasJoined) _delayed.Release(_connection.IsOver ? double.PositiveInfinity : SeenTick);
                // Held actions are repeated one tick behind the clock. Otherwise a release that arrived slightly late
                // would follow a repeat which said that the action was still held on that tick.
                if (IsConnected) _handlers.RepeatHeld(Mirror, Tick - 1);
                if (_connection.IsOver && !IsClosed)
                {
                    IsClosed = true;
                    _handlers.Call(new ClosedEvent(_mirror?.Tick ?? 0, Actor, _connection.Failure));
                }
            }
            finally
            {
                _isPolling = false;
            }
            _handlers.Rethrow();
        }

        /// <summary>
        /// Calls the handler for each event of a class. Use <see cref="GameEvent"/> to hear every event.
        /// </summary>
        /// <returns>The subscription. Dispose of it to unsubscribe.</returns>
        /// <exception cref="ArgumentNullException">The handler is null.</exception>
        public IDisposable On<TEvent>(Action<TEvent> handler) where TEvent : GameEvent
        {
            if (handler is null) throw new ArgumentNullException(nameof(handler));
            return _handlers.Add(happened =>
            {
                if (happened is TEvent wanted) handler(wanted);
            });
        }

        /// <summary>
        /// Returns a copy of an actor's state exactly as the server has it at the end of a tick, with no prediction.
        /// </summary>
        /// <param name="actor">The actor's id. The default is this player's actor.</param>
        /// <param name="tick">
        /// The default is the current tick. A later tick gives the state as it will be if nothing else happens.
        /// </param>
        /// <exception cref="CastlineException">The actor is not in <see cref="Actors"/>.</exception>
        /// <exception cref="ArgumentOutOfRangeException">
        /// The tick is before the last one that the server sent.
        /// </exception>
        public ActorState State(string? actor = null, long? tick = null) => tick < Mirror.Tick
            ? throw new ArgumentOutOfRangeException(nameof(tick), $"tick {tick} is past: the state is at {Mirror.Tick}")
            : Find(actor).State(tick ?? Tick);

        /// <summary>
        /// Returns the state of this player's actor with its skills, its channels and the stats that its skills cost as
        /// they are predicted at <see cref="PredictedNow"/>. Everything else is as in <see cref="State"/>.
        /// </summary>
        /// <exception cref="CastlineException">This player has no actor.</exception>
        public ActorState PredictedState()
        {
            var state = State();
            if (!(LocalPlayer.Outlook() is { } outlook)) return state;
            var predicted = outlook.Actor.State(outlook.Horizon);
            (state.Skills, state.Channels, state.Stats) = (predicted.Skills, predicted.Channels, predicted.Stats);
            return state;
        }

        /// <summary>
        /// Returns where to draw an actor on this frame, or null if it has no body. This player's actor is predicted,
        /// and the others are interpolated slightly in the past.
        /// </summary>
        /// <param name="actor">The actor's id. The default is this player's actor.</param>
        /// <exception cref="CastlineException">The actor is not in <see cref="Actors"/>.</exception>
        public BodyPose? Pose(string? actor = null)
        {
            var found = Find(actor);
            return found == Mirror.Own ? LocalPlayer.Pose() : found.Trail.At(SeenTick);
        }

        /// <summary>
        /// Returns what each animation layer is playing on this frame. For this player's actor, that is predicted.
        /// Another actor's clips are those of the same past moment as its <see cref="Pose"/>.
        /// </summary>
        /// <param name="actor">The actor's id. The default is this player's actor.</param>
        /// <param name="controller">The name of one of the actor's controllers. The default is its first.</param>
        /// <param name="into">A list to clear, fill and return, so that a call on every frame makes no garbage.</param>
        /// <exception cref="CastlineException">
        /// The actor is not in <see cref="Actors"/>, or has no such controller.
        /// </exception>
        public List<ActiveClip> Clips(string? actor = null, string? controller = null, List<ActiveClip>? into = null)
        {
            var (found, now) = (Find(actor), Now);
            into ??= new List<ActiveClip>();
            into.Clear();
            if (found != Mirror.Own && (Game.Space != null || _interpolation != null)) now = Math.Max(SeenTick, found.Trail.Start);
            if (!(found.ControllerAt(controller, now) is { } playing))
            {
                return controller is null
                    ? into
                    : throw new CastlineException("unknown_controller", $"{found.Id} has no controller {controller}; see its state's Controllers");
            }
            var outlook = found == Mirror.Own ? LocalPlayer.Outlook() : null;
            var guessed = found == Mirror.Own && !LocalPlayer.Forecast.HasHeard ? LocalPlayer.Windups : Array.Empty<Windup>();
            var layers = playing.Layers;
            for (var i = 0; i < layers.Count; i++)
            {
                var clip = WindupGuesses.Shown(found, playing, layers[i], guessed, now, TickRate);
                into.Add(outlook is null ? clip : OwnActor.Shown(playing, clip, outlook));
            }
            return into;
        }

        /// <summary>
        /// Returns how much of a skill's cooldown is predicted to have passed for this player's actor, from 0 (just
        /// started) to 1 (ready).
        /// </summary>
        /// <exception cref="CastlineException">The game has no such skill, or this player has no actor.</exception>
        public double Cooldown(string skill)
        {
            if (!Game.Skills.ContainsKey(skill))
            {
                throw new CastlineException("unknown_skill", $"the game has no skill {skill}; `castline types` writes its names");
            }
            var now = PredictedNow;
            if (!((LocalPlayer.Outlook()?.Actor ?? Find(null)).CooldownOf(skill) is { } cooldown) || now >= cooldown.Ends) return 1;
            return Math.Max(0, now - cooldown.Started) / (cooldown.Ends - cooldown.Started);
        }

        /// <summary>
        /// Returns why a press of a skill's key would be refused now, or null if the press would start the skill, at once
        /// or after waiting in a queue. Use it to grey out a button and to tell the player what is missing.
        /// </summary>
        /// <exception cref="CastlineException">This player has no actor.</exception>
        public Refusal? Refusal(string skill) => LocalPlayer.Outlook() is { } outlook
            ? Refusals.Of(Game, outlook.Actor, skill, outlook.Horizon + 1)
            : Refusals.Of(Game, Find(null), skill, Tick + 1);

        /// <summary>
        /// Presses, moves or releases one of the game's inputs. The input keeps its value until it is set again. No seq
        /// is returned, because a movement input may wait a few milliseconds before it is sent.
        /// </summary>
        /// <param name="input">The input's name in the game file.</param>
        /// <param name="value">From -1 to 1. A value of 0 releases the input.</param>
        /// <exception cref="ArgumentNullException">The input is null.</exception>
        /// <exception cref="ArgumentOutOfRangeException">The value is not from -1 to 1.</exception>
        public void Input(string input, double value = 1)
        {
            LocalPlayer.Input(input ?? throw new ArgumentNullException(nameof(input)), CheckedAxis(value, nameof(value)));
            OwnActor.Review();
        }

        /// <summary>
        /// Presses or releases one of the game's inputs. The input stays pressed until it is released.
        /// </summary>
        /// <exception cref="ArgumentNullException">The input is null.</exception>
        public void Input(string input, bool isDown) => Input(input, isDown ? 1 : 0);

        /// <summary>
        /// Sets the movement stick, which is the inputs <c>move_x</c> and <c>move_y</c>. (0, 0) stops.
        /// </summary>
        /// <exception cref="ArgumentOutOfRangeException">An axis is not from -1 to 1.</exception>
        public void Move(double x, double y)
        {
            (x, y) = (CheckedAxis(x, nameof(x)), CheckedAxis(y, nameof(y)));
            LocalPlayer.Input("move_x", x);
            LocalPlayer.Input("move_y", y);
        }

        /// <summary>
        /// Aims at a point, or along an angle in degrees anticlockwise from +x. With neither, the actor faces the way
        /// that it walks.
        /// </summary>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentException">
        /// Both a point and an angle were given, or a number is not finite.
        /// </exception>
        public long Aim(Point? at = null, double? angle = null) => at != null && angle != null
            ? throw new ArgumentException("aim at a point or along an angle, not both")
            : LocalPlayer.Aim(at, angle);

        /// <summary>
        /// Walks to a point, round any walls. Null ends that walk, and so does moving the stick or pressing a walking key.
        /// </summary>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentException">A number is not finite.</exception>
        public long GoTo(Point? at) => LocalPlayer.GoTo(at);

        /// <summary>Selects the actor with this id as the player's target. Null clears the target.</summary>
        /// <returns>The command's seq.</returns>
        public long Target(string? target) => LocalPlayer.Send(new Message("target") { ["target"] = target });

        /// <summary>
        /// Uses a skill directly, without an input, on the player's current target or at a point. The game must list
        /// the skill among the <c>buttons</c> of the actor's kind.
        /// </summary>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentNullException">The skill is null.</exception>
        public long Use(string skill, Point? at = null) => Use(new Message("use"), skill, at);

        /// <summary>
        /// Uses a skill directly on the given actor, instead of on the player's current target. Null means no target.
        /// The game must list the skill among the <c>buttons</c> of the actor's kind.
        /// </summary>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentNullException">The skill is null.</exception>
        public long Use(string skill, string? target, Point? at = null) => Use(new Message("use") { ["target"] = target }, skill, at);

        /// <summary>
        /// Releases a skill that is being held, such as a guard. A skill that has no held phase plays on to its end.
        /// </summary>
        /// <returns>The command's seq.</returns>
        public long Stop(string skill) => SendSkillCommand(new Message("stop") { ["skill"] = skill });

        /// <summary>Sends one of the custom messages that the game's server code declares.</summary>
        /// <param name="name">The message's name.</param>
        /// <param name="data">
        /// Its fields, which may hold null, booleans, numbers, strings, lists and dictionaries.
        /// </param>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentException">The data holds something that cannot be sent.</exception>
        /// <exception cref="CastlineException">The encoded message is over 4,096 bytes.</exception>
        public long Send(string name, Dictionary<string, object?>? data = null) =>
            Command(new Message("message") { ["name"] = name, ["data"] = data ?? new Dictionary<string, object?>() });

        /// <summary>Says that this player is ready for the phase to end, or takes that back.</summary>
        /// <returns>The command's seq.</returns>
        public long Ready(bool isReady = true) => Command(new Message("ready") { ["ready"] = isReady });

        /// <summary>Turns this player's actor into one of the kinds that the current phase offers.</summary>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentNullException">The kind is null.</exception>
        public long Choose(string kind) =>
            Command(new Message("choose") { ["kind"] = kind ?? throw new ArgumentNullException(nameof(kind)) });

        /// <summary>
        /// Changes the display name of this player's actor. The server refuses this for a player who has a ticket.
        /// </summary>
        /// <returns>The command's seq.</returns>
        /// <exception cref="ArgumentNullException">The name is null.</exception>
        public long Rename(string name) =>
            Command(new Message("rename") { ["name"] = name ?? throw new ArgumentNullException(nameof(name)) });

        /// <summary>
        /// In a game with <c>space.interest</c>, asks to be sent what is near this actor. With null, a player is sent
        /// what is near its own body again, and a spectator the whole room.
        /// </summary>
        /// <returns>The command's seq.</returns>
        public long Follow(string? actor)
        {
            var seq = Command(new Message("follow") { ["actor"] = actor });
            _connection.Follow(actor, seq);
            return seq;
        }

        /// <summary>
        /// Measures one round trip to the server. A later <see cref="Poll"/> calls <c>answer</c> with the time in
        /// seconds, or with NaN if the room is closed or left first.
        /// </summary>
        public void Ping(Action<double> answer) => _pings.Send(answer);

        /// <summary>
        /// Leaves the room for good. The server removes the player's actor, and the next <see cref="Poll"/> raises a
        /// <see cref="ClosedEvent"/>. Disposing of the room does the same.
        /// </summary>
        public void Leave() => _connection.Close(keepsSeat: false);

        /// <summary>
        /// Ends this session but keeps its seat, which <see cref="ResumeToken"/> can take back within the server's
        /// <c>--grace</c>. The next <see cref="Poll"/> raises a <see cref="ClosedEvent"/>.
        /// </summary>
        public void Disconnect() => _connection.Close(keepsSeat: true);

        void IDisposable.Dispose() => Leave();

        private static double CheckedAxis(double value, string name) => Math.Abs(value) <= 1
            ? value
            : throw new ArgumentOutOfRangeException(name, $"an input's value is from -1 to 1, not {value}");

        private CastlineException NotJoined() =>
            _connection.Failure ?? new CastlineException("not_joined", "the room is not joined yet; call Poll until HasJoined is true");

        private long Command(Message command) => HasJoined ? _connection.Command(command) : throw NotJoined();

        private long Use(Message command, string skill, Point? at)
        {
            command["skill"] = skill ?? throw new ArgumentNullException(nameof(skill));
            if (at != null) command["at"] = at;
            var seq = SendSkillCommand(command);
            LocalPlayer.GuessWindup(skill, seq);
            return seq;
        }

        /// <summary>Sends a use or a stop. A projectile that it launches is in <see cref="Objects"/> before the next poll.</summary>
        private long SendSkillCommand(Message command)
        {
            var seq = LocalPlayer.Send(command);
            OwnActor.Review();
            return seq;
        }

        /// <summary>Tells game code the news of the player's own actor. A handler's commands add to the end of it.</summary>
        private void Announce()
        {
            while (_own != null && _own.News.TryDequeue(out var news)) _handlers.Call(news);
        }

        private MirroredActor Find(string? actor) => Mirror.Find(actor ?? Actor) ?? throw new CastlineException(
            "unknown_actor",
            (actor ?? Actor) is null
                ? "a spectator has no actor; name one of Actors"
                : $"no actor {actor ?? Actor} is in sight; look in Actors first");

        private void Receive(Data message, double at)
        {
            switch (Message.TypeOf(message))
            {
                case "welcome":
                    TakeWelcome(message, at);
                    break;
                case "tick":
                    TakeTick(message, at);
                    break;
                case "prediction":
                    LocalPlayer.Forecast.Take(message);
                    break;
                case "pong":
                    _pings.TakePong(message, at, _clock);
                    break;
                // A room closes when its match is over, and that is no error.
                case "error" when message["error"].Text != "room_closed" || Result is null:
                    _handlers.Call(new ErrorEvent(Mirror.Tick, Actor, message));
                    break;
            }
        }

        /// <summary>
        /// Replaces the whole local state with the one in a welcome, which the server sends on a join and on each
        /// resume.
        /// </summary>
        private void TakeWelcome(Data welcome, double at)
        {
            _delayed.Release();
            var mirror = _mirror = new Mirror(welcome);
            var isNewMatch = Match != welcome["match"].Text;
            (Actor, Match) = (welcome["actor"].Text, welcome["match"].Text);
            _clock.Start(mirror.Tick, TickRate, at);
            // Until the first pong arrives, the time from the join to the welcome serves as the round-trip time.
            _clock.RecordRoundTrip(at - _connection.JoinSentAt);
            _handlers.Restart(mirror.Tick);
            // This ping measures the latency. Like any message after a welcome, it also tells the server that the
            // welcome arrived, so that the server can revoke the previous resume token.
            _pings.Send();
            if (_player is null)
            {
                _player = new LocalPlayer(_connection, _clock, mirror, () => SeenTick) { Predicts = _predicts };
                _own = new OwnActor(_player, _clock, mirror, _seconds);
                _handlers.Call(new JoinedEvent(mirror.Tick, Actor));
            }
            else
            {
                _player.Restart(mirror, isNewMatch);
                OwnActor.Restart(mirror);
                _handlers.Call(new ResumedEvent(mirror.Tick, Actor));
            }
        }

        private void TakeTick(Data message, double at)
        {
            var tick = message[0].Whole;
            if (_clock.RecordTick(tick, at)) _pings.Send();
            _handlers.RepeatHeld(Mirror, tick - 1);
            var events = LocalPlayer.ApplyTick(message);
            // The prediction takes the events in first, so that no handler sees a projectile twice.
            OwnActor.Review(events);
            foreach (var happened in events)
            {
                if (_interpolation > 0) _delayed.Add(happened, Actor);
                else _handlers.Call(happened);
            }
            Announce();
            _handlers.RepeatHeld(Mirror, tick, events);
        }
    }
}
