using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>Sends the player's commands, and shows their outcome before the server has answered.</summary>
    /// <remarks>
    /// <see cref="Prediction"/> works out where the player's body will be. This class does two things around that. It
    /// times movement inputs so that the client knows which server tick will run each one. And when new information
    /// moves the predicted position, it keeps the difference as a drawing offset that fades out, so that the body
    /// glides instead of jumping.
    /// </remarks>
    internal sealed class LocalPlayer
    {
        // A movement input that would reach the server later than this fraction of the way through a tick is held back.
        // Jitter could push it past the end of the tick, and the client could not tell which tick would run it.
        private const double LatestSafeFraction = 0.6;

        // A movement input that is held back is sent so as to arrive this fraction of the way through the next tick.
        private const double EarliestSafeFraction = 0.15;

        // The time constant of the exponential fade of a correction.
        private const double SmoothingSeconds = 0.08;

        // A correction of more than this many body radii is shown at once, like a teleport, and is not smoothed.
        private const double LargestSmoothedRadii = 8;

        // The server rounds the positions that it sends, so a smaller difference is not counted as a misprediction.
        private const double SmallestCorrection = 1e-3;

        private readonly Connection _connection;
        private readonly Clock _clock;
        private readonly Func<double> _seenTick;

        // The movement inputs that are being held back.
        private readonly List<Prediction.SteeringChange> _delayed = new List<Prediction.SteeringChange>();
        private Mirror _mirror;
        private Prediction _prediction;

        // What is added to the predicted position to hide corrections, as it was at the tick At.
        private (double X, double Y, double At) _offset;

        // The server tick that should run the movement inputs that are being held back.
        private long _steeringTick;
        private double _polledAt;

        // The length of the last frame, in ticks.
        private double _frameTicks;

        public LocalPlayer(Connection connection, Clock clock, Mirror mirror, Func<double> seenTick) =>
            (_connection, _clock, _seenTick, _mirror, _prediction, _polledAt) =
            (connection, clock, seenTick, mirror, new Prediction(mirror), clock.Now);

        /// <summary>
        /// The skills that are expected to start, whose commands the server has not acknowledged yet.
        /// </summary>
        public Windup[] Windups { get; private set; } = Array.Empty<Windup>();

        /// <summary>The total distance by which the server's ticks have moved the predicted position.</summary>
        public double Corrected { get; private set; }

        /// <summary>The server tick that should run a command sent now.</summary>
        private long LandingTick => (long)Math.Floor(_clock.Arrival(_clock.Now)) + 1;

        /// <summary>
        /// Starts predicting afresh from the state that a resume has brought, keeping the aim and the held movement
        /// inputs. The connection has already sent those inputs again.
        /// </summary>
        public void Restart(Mirror mirror, bool isNewMatch)
        {
            (_mirror, _offset, Windups) = (mirror, default, Array.Empty<Windup>());
            // In a new match the server has no aim for the player.
            _prediction = new Prediction(mirror) { Aim = isNewMatch ? default : _prediction.Aim };
            FlushSteering();
            foreach (var (input, value) in _connection.Held)
            {
                if (Prediction.Steers(input)) _prediction.Steer(input, value, LandingTick).Seq = _connection.LastSeq;
            }
        }

        public void Poll()
        {
            var now = _clock.Now;
            (_frameTicks, _polledAt) = (now - _polledAt, now);
            FlushIfDue();
        }

        /// <summary>
        /// Applies a server tick to the mirror, reconciles the prediction with the new state, and returns the tick's
        /// events.
        /// </summary>
        public List<GameEvent> ApplyTick(Data tick)
        {
            var now = _clock.Now;
            var before = UnsmoothedPose(now);
            var events = _mirror.Apply(tick);
            _prediction.Reconcile();
            if (Windups.Length > 0) Windups = Windups.Where(windup => !(windup.Seq <= _mirror.Ack)).ToArray();
            var jump = Smooth(before, now);
            if (jump > SmallestCorrection) Corrected += jump;
            return events;
        }

        /// <summary>
        /// Sends an input. A movement input is predicted, and a press that is bound to a skill may start a wind-up.
        /// </summary>
        public void Input(string input, double value)
        {
            var own = _mirror.Own;
            var skills = own is null ? new List<string>() : WindupGuesses.SkillsOf(own, input);
            if (own?.Kind.Body != null && Prediction.Steers(input) && skills.Count == 0)
            {
                Steer(input, value);
                return;
            }
            var wasOn = _connection.Held.GetValueOrDefault(input) != 0;
            var seq = SendInOrder(Message.Input(input, value));
            if (value == 0 || wasOn) return;
            foreach (var skill in skills) GuessWindup(skill, seq);
        }

        /// <summary>Predicts that an input which the server has let go of stays off until a new press arrives.</summary>
        public void PressedAgain(string input, double value, long seq)
        {
            // A change that is being held back is newer than this press, and is predicted already.
            if (!Prediction.Steers(input) || _delayed.Exists(change => change.Input == input)) return;
            var now = _clock.Now;
            var before = UnsmoothedPose(now);
            _prediction.Release(input);
            _prediction.Steer(input, value, LandingTick).Seq = seq;
            Smooth(before, now);
        }

        /// <summary>Sends a go_to. The server lets go of the walking keys for a walk, so the client does too.</summary>
        public long GoTo(Point? at)
        {
            var command = new Message("go_to") { ["at"] = at };
            FlushSteering();
            foreach (var (input, value) in _connection.Held.ToArray())
            {
                if (at != null && value != 0 && Prediction.Steers(input)) Input(input, 0);
            }
            FlushSteering();
            return _connection.Command(command);
        }

        public long Aim(Point? at, double? angle)
        {
            var command = new Message("aim");
            if (at != null) command["at"] = at;
            if (angle != null) command["angle"] = angle;
            var seq = SendWithTicks(command);
            _prediction.Aim = (at, angle);
            return seq;
        }

        /// <summary>
        /// Sends a command after any movement inputs that are being held back, to keep their order. Returns its seq.
        /// </summary>
        public long SendInOrder(Message command)
        {
            FlushSteering();
            return SendWithTicks(command);
        }

        /// <summary>
        /// Shows the skill as starting, if nothing known would stop it, until the server acknowledges the command
        /// <c>seq</c>.
        /// </summary>
        public void GuessWindup(string skill, long seq)
        {
            var now = _clock.Now;
            if (!_connection.IsUp || !(_mirror.Own is { } own)) return;
            if (!(WindupGuesses.ReadyState(_mirror.Game, own, skill, (long)now, Windups) is { } state)) return;
            var before = UnsmoothedPose(now);
            Windups = Windups.Append(new Windup(skill, state, seq, now, LandingTick)).ToArray();
            Smooth(before, now);
        }

        /// <summary>
        /// Returns where to draw the player's body: its predicted pose, plus what remains of the smoothing offset.
        /// </summary>
        public BodyPose? Pose()
        {
            var now = _clock.Now;
            if (!(UnsmoothedPose(now) is { } pose)) return null;
            var remaining = OffsetRemaining(now);
            return new BodyPose(pose.X + _offset.X * remaining, pose.Y + _offset.Y * remaining, pose.Facing);
        }

        /// <summary>
        /// Adds a movement input to the prediction at once, and sends it when it will arrive safely inside a known
        /// tick.
        /// </summary>
        private void Steer(string input, double value)
        {
            // Send any overdue inputs first. Otherwise this input would join them, and be predicted for a tick that has
            // passed.
            FlushIfDue();
            var now = _clock.Now;
            var before = UnsmoothedPose(now);
            if (_delayed.Count == 0)
            {
                // A held input can be sent only on a later frame. If frames are long, that frame may miss the next tick
                // as well, so fewer inputs are held back.
                var latest = Math.Max(LatestSafeFraction, Math.Min(_frameTicks, 1));
                _steeringTick = (long)Math.Floor(_clock.Arrival(now) + 1 - latest) + 1;
            }
            _delayed.Add(_prediction.Steer(input, value, _steeringTick));
            Smooth(before, now);
            FlushIfDue();
        }

        /// <summary>
        /// Sends the held-back movement inputs if they would now arrive safely inside their tick. Nothing can be sent
        /// between frames, so they go a little early if the next frame would be too late.
        /// </summary>
        private void FlushIfDue()
        {
            if (_delayed.Count == 0) return;
            var fraction = _clock.Arrival(_clock.Now) - (_steeringTick - 1);
            var isLastChance = fraction >= 0 && fraction + _frameTicks > 1 - EarliestSafeFraction;
            if (fraction >= EarliestSafeFraction || isLastChance) FlushSteering();
        }

        private void FlushSteering()
        {
            foreach (var change in _delayed) change.Seq = SendWithTicks(Message.Input(change.Input, change.Value));
            _delayed.Clear();
        }

        /// <summary>
        /// Sends a command with the tick that the player was looking at, to which the server rewinds other bodies for
        /// lag compensation, and the tick after which a press lapses. Returns the command's seq.
        /// </summary>
        private long SendWithTicks(Message command)
        {
            if (_mirror.Game.Space != null) command["seen"] = Math.Max(0, _seenTick());
            var allowedSeconds = _clock.Latency + Connection.LapseSeconds;
            if (command.IsPress) command["expires"] = (long)(_clock.Unstopped + allowedSeconds * _mirror.Game.TickRate);
            return _connection.Command(command);
        }

        /// <summary>
        /// Returns the predicted pose, or the pose that the server last reported when no prediction is possible.
        /// </summary>
        private BodyPose? UnsmoothedPose(double now) =>
            (_connection.IsUp ? _prediction.Pose(_clock.Arrival(now), Windups) : null) ?? _mirror.Own?.Trail.At(now);

        /// <summary>Returns the fraction of the smoothing offset that has not faded yet.</summary>
        private double OffsetRemaining(double now) =>
            Math.Exp(-Math.Abs(now - _offset.At) / _mirror.Game.TickRate / SmoothingSeconds);

        /// <summary>
        /// Adds the jump from <c>before</c> to the newly predicted position to the smoothing offset, so that the body
        /// is still drawn where it was. Returns the length of the jump.
        /// </summary>
        private double Smooth(BodyPose? before, double now)
        {
            if (!(before is { } from) || !(UnsmoothedPose(now) is { } to)) return 0;
            var (dx, dy, remaining) = (from.X - to.X, from.Y - to.Y, OffsetRemaining(now));
            var jump = Walking.Length(dx, dy);
            var isSmoothed = jump <= LargestSmoothedRadii * _mirror.Own?.Kind.Body?.Radius;
            _offset = isSmoothed ? (_offset.X * remaining + dx, _offset.Y * remaining + dy, now) : default;
            return jump;
        }
    }
}
