using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>Sends the player's commands, and shows their outcome before the server has answered.</summary>
    /// <remarks>
    /// <para>
    /// <see cref="Castline.Forecast"/> predicts the whole actor from the rules that the server sends. With a server that
    /// sends none, <see cref="Prediction"/> and the wind-ups stand in, and predict only a walk and the start of a skill.
    /// </para>
    /// <para>
    /// This class does two things around those. It times commands, so that the client knows which server tick will run
    /// each one. And when new information moves the predicted position, it keeps the difference as a drawing offset that
    /// fades out, so that the body glides instead of jumping.
    /// </para>
    /// </remarks>
    internal sealed class LocalPlayer
    {
        // A command that would reach the server later than this fraction of the way through a tick is held back.
        // Jitter could push it past the end of the tick, and the client could not tell which tick would run it.
        private const double LatestSafeFraction = 0.6;

        // A command that is held back is sent so as to arrive this fraction of the way through the next tick.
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
        private Mirror _mirror;
        private Prediction _prediction;

        // What is added to the predicted position to hide corrections, as it was at the tick At.
        private (double X, double Y, double At) _offset;

        // The server tick that should run the commands that are being held back.
        private long _heldBackTick;
        private double _polledAt;

        // The length of the last frame, in ticks.
        private double _frameTicks;

        public LocalPlayer(Connection connection, Clock clock, Mirror mirror, Func<double> seenTick) =>
            (_connection, _clock, _seenTick, _mirror, _prediction, Forecast, _polledAt) =
            (connection, clock, seenTick, mirror, new Prediction(mirror), new Forecast(mirror), clock.Now);

        public Forecast Forecast { get; private set; }

        /// <summary>While this is false nothing is predicted, and the actor is shown as the server has it.</summary>
        public bool Predicts { get; set; }

        /// <summary>
        /// The skills that are expected to start, whose commands the server has not acknowledged yet.
        /// </summary>
        public Windup[] Windups { get; private set; } = Array.Empty<Windup>();

        /// <summary>The total distance by which the server's ticks have moved the predicted position.</summary>
        public double Corrected { get; private set; }

        private bool IsPredicting => Predicts && _connection.IsUp;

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
            Forecast = new Forecast(mirror);
            Expect(LandingTick);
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
            Forecast.CatchUp();
            Expect(LandingTick);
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
            var seq = Send(Message.Input(input, value));
            if (value == 0 || wasOn) return;
            foreach (var skill in skills) GuessWindup(skill, seq);
        }

        /// <summary>Predicts that an input which the server has let go of stays off until a new press arrives.</summary>
        public void PressedAgain(string input, double value, long seq)
        {
            var now = _clock.Now;
            var before = UnsmoothedPose(now);
            Expect(_connection.HoldsBack ? _heldBackTick : LandingTick);
            if (Prediction.Steers(input))
            {
                _prediction.Release(input);
                _prediction.Steer(input, value, LandingTick).Seq = seq;
            }
            Smooth(before, now);
        }

        /// <summary>Sends a go_to. The server lets go of the walking keys for a walk, so the client does too.</summary>
        public long GoTo(Point? at)
        {
            foreach (var (input, value) in _connection.Held.ToArray())
            {
                if (at != null && value != 0 && Prediction.Steers(input)) Input(input, 0);
            }
            return Send(new Message("go_to") { ["at"] = at });
        }

        public long Aim(Point? at, double? angle)
        {
            var command = new Message("aim");
            if (at != null) command["at"] = at;
            if (angle != null) command["angle"] = angle;
            var seq = Send(command);
            _prediction.Aim = (at, angle);
            return seq;
        }

        /// <summary>Sends a command that bears on the prediction, and returns its seq.</summary>
        public long Send(Message command)
        {
            var isTimed = IsPredicting && Forecast.Rules != null;
            if (!isTimed && !(command["type"] is "aim")) _connection.Flush();
            var now = _clock.Now;
            var before = UnsmoothedPose(now);
            var lands = isTimed ? TimeNextCommand() : LandingTick;
            var seq = command["type"] is "target" or "go_to" ? _connection.Command(command) : SendWithTicks(command);
            Expect(lands);
            Smooth(before, now);
            return seq;
        }

        /// <summary>Returns what the predictor expects now, or null while nothing is predicted by the server's rules.</summary>
        public Outlook? Outlook() => IsPredicting ? Forecast.Outlook(ClosedTick(_clock.Arrival(_clock.Now))) : null;

        /// <summary>
        /// Shows the skill as starting, if nothing known would stop it, until the server acknowledges the command
        /// <c>seq</c>.
        /// </summary>
        public void GuessWindup(string skill, long seq)
        {
            var now = _clock.Now;
            if (!IsPredicting || !(_mirror.Own is { } own) || Forecast.Rules?.Skill(skill)?.IsPredicted == false) return;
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

        private void Steer(string input, double value)
        {
            var now = _clock.Now;
            var before = UnsmoothedPose(now);
            var lands = Predicts ? TimeNextCommand() : LandingTick;
            var seq = SendWithTicks(Message.Input(input, value));
            _prediction.Steer(input, value, lands).Seq = seq;
            Expect(lands);
            Smooth(before, now);
        }

        private void Expect(long lands) => Forecast.Expect(_connection.UnackedCommands, lands);

        /// <summary>Returns the last tick that a command given at the moment <c>arrival</c> can no longer safely reach.</summary>
        private long ClosedTick(double arrival) =>
            // A held command can be sent only on a later frame. If frames are long, that frame may miss the next tick as
            // well, so fewer commands are held back.
            (long)Math.Floor(arrival + 1 - Math.Clamp(_frameTicks, LatestSafeFraction, 1));

        /// <summary>Has the next command sent when it will arrive safely inside a known tick, and returns that tick.</summary>
        private long TimeNextCommand()
        {
            // Send any overdue commands first. Otherwise this one would join them, and be predicted for a past tick.
            FlushIfDue();
            if (!_connection.HoldsBack) (_heldBackTick, _connection.HoldsBack) = (ClosedTick(_clock.Arrival(_clock.Now)) + 1, true);
            FlushIfDue();
            return _heldBackTick;
        }

        /// <summary>
        /// Sends the held-back commands if they would now arrive safely inside their tick. Nothing can be sent between
        /// frames, so they go a little early if the next frame would be too late.
        /// </summary>
        private void FlushIfDue()
        {
            if (!_connection.HoldsBack) return;
            var fraction = _clock.Arrival(_clock.Now) - (_heldBackTick - 1);
            var isLastChance = fraction >= 0 && fraction + _frameTicks > 1 - EarliestSafeFraction;
            // The fraction is below -1 only if the clock has stepped back, and the commands must not wait for it.
            if (fraction >= EarliestSafeFraction || isLastChance || fraction < -1) _connection.Flush();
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
        private BodyPose? UnsmoothedPose(double now)
        {
            var arrival = _clock.Arrival(now);
            var predicted = !IsPredicting ? null
                : Forecast.Rules != null ? Forecast.Pose(ClosedTick(arrival), arrival)
                : _prediction.Pose(arrival, Forecast.HasHeard ? Array.Empty<Windup>() : Windups);
            return predicted ?? _mirror.Own?.Trail.At(now);
        }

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
