using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>Client-side prediction and reconciliation of the player's own movement.</summary>
    /// <remarks>
    /// <para>
    /// Waiting for the server would delay every step by a round trip. So the client keeps a list of its changes to the
    /// movement inputs, each with the server tick that is expected to run it. To predict, it starts from the last
    /// position that the server confirmed and replays those inputs, tick by tick, with the server's own movement code,
    /// up to the moment at which a command sent now would arrive.
    /// </para>
    /// <para>
    /// No predicted position is stored. Every frame replays from the latest confirmed state, so a wrong prediction is
    /// corrected as soon as the server's tick arrives. Reconciling only has to update the list: an acknowledged change
    /// gets the tick that really ran it, and a change that is overdue moves to the next tick.
    /// </para>
    /// <para>This class predicts only walking. It stands in for the predictor when the server has sent no rules.</para>
    /// </remarks>
    internal sealed class Prediction
    {
        private const int LongestPredictionSeconds = 2;

        private readonly Mirror _mirror;
        private readonly List<SteeringChange> _changes = new List<SteeringChange>();
        private readonly List<Wall> _nearWalls = new List<Wall>();
        private readonly Neighbours _neighbours = new Neighbours();

        public Prediction(Mirror mirror) => _mirror = mirror;

        /// <summary>The player's latest aim, from which the facing is predicted.</summary>
        public (Point? At, double? Angle) Aim { get; set; }

        /// <summary>
        /// Whether an input moves the body: it is an axis of the stick, or one of the four direction keys.
        /// </summary>
        public static bool Steers(string input) => input is "move_x" or "move_y" or "left" or "right" or "down" or "up";

        /// <summary>
        /// Records a change that the server should run on a tick. The caller sets the result's Seq on sending it.
        /// </summary>
        public SteeringChange Steer(string input, double value, long tick)
        {
            var change = new SteeringChange(input, value);
            change.Tick = EffectiveTick(change, tick, _changes.Count);
            _changes.Add(change);
            return change;
        }

        /// <summary>Forgets the changes to an input so far, because the server has let go of that input.</summary>
        public void Release(string input) => _changes.RemoveAll(change => change.Input == input);

        /// <summary>
        /// Updates each change's tick after a server tick has arrived, and drops the changes that newer ones have
        /// replaced.
        /// </summary>
        public void Reconcile()
        {
            var tick = _mirror.Tick;
            for (var i = 0; i < _changes.Count; i++)
            {
                var change = _changes[i];
                if (change.IsAcked) continue;
                change.IsAcked = change.Seq <= _mirror.Ack;
                change.Tick = EffectiveTick(change, change.IsAcked ? tick : Math.Max(change.Tick, tick + 1), i);
            }
            for (var i = _changes.Count - 1; i >= 0; i--)
            {
                var change = _changes[i];
                if (change.Tick <= tick && LastChange(change.Input, tick, _changes.Count) != change) _changes.RemoveAt(i);
            }
        }

        /// <summary>
        /// Predicts the body's pose at the tick <c>arrival</c>. Returns null if the player has no body, if the body is
        /// being dashed or knocked back, or if its speed is an expression that only the server can evaluate.
        /// </summary>
        public BodyPose? Pose(double arrival, Windup[] windups)
        {
            var (confirmedTick, rate, own) = (_mirror.Tick, _mirror.Game.TickRate, _mirror.Own);
            if (!(own?.Kind.Body is { } info) || !(own.Trail.Latest(confirmedTick) is { } body)) return null;
            if (!((info.SpeedStat is null ? info.Speed : own.Stat(info.SpeedStat)) is double speed)) return null;
            speed = Math.Max(0, speed);
            // A body that is faster than it can walk is being moved by something other than the player's inputs.
            if (Walking.Length(body.Vx, body.Vy) > speed + 1e-6) return null;
            var (x, y, until) = (body.X, body.Y, Math.Min(arrival, confirmedTick + LongestPredictionSeconds * rate));
            var reach = info.Radius * 2 + speed * (until - confirmedTick + 1) / rate;
            _neighbours.Find(_mirror, speed, reach);
            Wall[]? standing = null;
            for (var tick = confirmedTick + 1; tick - 1 < until; tick++)
            {
                var segments = _mirror.Walls.Segments(tick);
                if (segments != standing) FindWalls(standing = segments, body.X, body.Y, reach);
                var wanted = Walking.Walk(Stick(tick), speed * Pace(own, info, windups, tick));
                var velocity = _neighbours.Step(_nearWalls, x, y, wanted);
                // The last tick counts only in part, so that the body moves smoothly between ticks.
                var seconds = Math.Min(1, until - tick + 1) / rate;
                (x, y) = (x + velocity.X * seconds, y + velocity.Y * seconds);
            }
            return new BodyPose(x, y, Facing(own, info, x, y) ?? body.Facing);
        }

        /// <summary>Returns the direction of a vector, in degrees from 0 to 360.</summary>
        private static double Heading(double x, double y) => (Math.Atan2(y, x) * 180 / Math.PI + 360) % 360;

        private static bool IsStopped(MirroredActor own, BodyInfo info)
        {
            foreach (var stat in info.StoppedBy)
            {
                if (own.Stat(stat) != 0) return true;
            }
            return false;
        }

        /// <summary>
        /// Collects the walls within reach, in a list that is reused so that a frame makes no garbage.
        /// </summary>
        private void FindWalls(Wall[] walls, double x, double y, double reach)
        {
            _nearWalls.Clear();
            for (var i = 0; i < walls.Length; i++)
            {
                if (walls[i].Gap(x, y) <= reach) _nearWalls.Add(walls[i]);
            }
        }

        /// <summary>
        /// Returns the change that is in force for an input on a tick, looking only at the first <c>count</c> changes.
        /// </summary>
        private SteeringChange? LastChange(string input, long tick, int count)
        {
            while (count-- > 0)
            {
                if (_changes[count].Input == input && _changes[count].Tick <= tick) return _changes[count];
            }
            return null;
        }

        /// <summary>
        /// Returns the first tick, from <c>tick</c> on, at which a change can take effect after the first
        /// <c>earlier</c> changes. The server presses or releases an input at most once a tick, so a quick tap lasts
        /// for a whole tick.
        /// </summary>
        private long EffectiveTick(SteeringChange change, long tick, int earlier)
        {
            if (!(LastChange(change.Input, long.MaxValue, earlier) is { } last)) return tick;
            var pressesOrReleases = (last.Value == 0) != (change.Value == 0);
            return Math.Max(tick, pressesOrReleases ? last.Tick + 1 : last.Tick);
        }

        /// <summary>Returns the direction that the stick and the direction keys add up to on a tick.</summary>
        private Point Stick(long tick)
        {
            double Value(string input) => LastChange(input, tick, _changes.Count)?.Value ?? 0;
            return new Point(Value("move_x") + Value("right") - Value("left"), Value("move_y") + Value("up") - Value("down"));
        }

        /// <summary>
        /// Returns the factor on the walking speed: the pace of any skill that holds, or is about to hold, the movement
        /// channel. The factor is 0 while a stat such as a stun stops the body.
        /// </summary>
        private double Pace(MirroredActor own, BodyInfo info, Windup[] windups, long tick)
        {
            if (IsStopped(own, info)) return 0;
            if (info.MovesWith is null) return 1;
            if (own.HolderOf(info.MovesWith) is { } run) return _mirror.Game.State(run.Skill, run.State)?.Pace ?? 1;
            foreach (var windup in windups)
            {
                if (windup.Lands <= tick && windup.Info.Holds(info.MovesWith)) return windup.Info.Pace;
            }
            return 1;
        }

        /// <summary>
        /// Predicts the facing from the locked-on target, else the aim, else the direction of walking. Returns null if
        /// the body cannot turn or has nothing to turn towards.
        /// </summary>
        private double? Facing(MirroredActor own, BodyInfo info, double x, double y)
        {
            if (own.HolderOf(info.TurnsWith) != null || IsStopped(own, info)) return null;
            if (info.LocksOn && _mirror.Find(own.Target)?.Trail.Latest(_mirror.Tick) is { } target)
            {
                return Heading(target.X - x, target.Y - y);
            }
            if (Aim.At is { } point) return Heading(point.X - x, point.Y - y);
            if (Aim.Angle is double angle) return (angle % 360 + 360) % 360;
            var stick = Stick(long.MaxValue);
            return stick.X != 0 || stick.Y != 0 ? Heading(stick.X, stick.Y) : (double?)null;
        }

        /// <summary>One movement input taking a new value.</summary>
        internal sealed class SteeringChange
        {
            public SteeringChange(string input, double value) => (Input, Value) = (input, value);

            public string Input { get; }
            public double Value { get; }

            /// <summary>
            /// The server tick that runs the change. This is an estimate until the change is acknowledged.
            /// </summary>
            public long Tick { get; set; }
            public bool IsAcked { get; set; }

            /// <summary>
            /// The sequence number of the change's command, or null while the command is being held back.
            /// </summary>
            public long? Seq { get; set; }
        }
    }
}
