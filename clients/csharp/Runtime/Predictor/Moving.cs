using System;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>Walks, turns, aims and dashes the predicted body, and launches its projectiles.</summary>
    internal static class Moving
    {
        /// <summary>Returns the distance from the actor's centre to the edge of another body, if that body is known.</summary>
        public static double? GapTo(this Actor actor, string? other) =>
            other != null && actor.World.Body(other) is { } body ? Math.Max(0, actor.DistanceTo(body.At) - body.Radius) : (double?)null;

        /// <summary>Moves the body for one tick, by its shove if it has one or else by walking, and then turns it.</summary>
        public static void Move(this Actor actor)
        {
            actor.LastMoved = actor.Tick;
            if (!(actor.Rules.Body is { } rule)) return;
            var speed = rule.Stopped.Holds(actor) ? 0 : Clamp(rule.Speed.Of(actor), 0, Farthest);
            var pace = actor.Holder(rule.MovesWith)?.State.Pace ?? 1;
            var wanted = actor.State.Shove is { } shove && actor.Tick <= shove.Ends ? shove.Velocity : Walking.Walk(actor.Stick(), speed * pace);
            var (body, rate) = (actor.Body, actor.Rules.TickRate);
            var velocity = actor.World.Slide(new Point(body.X, body.Y), wanted, actor.Tick);
            actor.Body = new BodyMotion(body.X + velocity.X / rate, body.Y + velocity.Y / rate, velocity.X, velocity.Y, body.Facing);
            actor.Turn(actor.WantedFacing());
        }

        /// <summary>Fixes where a new run is aimed, and turns the body that way. Until then, its point is the use's.</summary>
        public static void AimRun(this Actor actor, StateRule state, Run run)
        {
            var (point, facing) = (run.Point, actor.WantedFacing());
            if (state.Aim == "target") point = actor.PlaceOf(run.Target);
            else if (state.Aim == "point") point = actor.WithinReach(state, point ?? actor.PlaceOf(run.Target), facing);
            if (point is { } aimed) facing = actor.HeadingTo(aimed, facing);
            else if (state.Aim == "movement") facing = Heading(actor.Stick().X, actor.Stick().Y, facing);
            run.Point = state.Aim == "point" ? point : null;
            run.Angle = state.Aim == "movement" || (state.Aim == "direction" && point != null) ? facing : (double?)null;
            actor.Turn(facing);
        }

        /// <summary>Starts a dash of a skill, which stops at the run's goal. With no skill it is a push, which does not.</summary>
        public static void Shove(this Actor actor, StateRule state, Run run, string? skill, double distance, double seconds)
        {
            distance = Clamp(distance, -Farthest, Farthest);
            if (skill != null && run.Point is { } goal) distance = Math.Min(distance, actor.DistanceTo(goal));
            else if (skill != null && state.Aim == "target" && actor.GapTo(run.Target) is double gap)
            {
                distance = Math.Min(distance, Math.Max(0, gap - (actor.Rules.Body?.Radius ?? 0)));
            }
            var length = Math.Max(1, actor.Ticks(seconds));
            // A shove that begins after this tick's move makes its first move on the next tick.
            actor.State.Shove = (Velocity(actor.AimOf(state, run), distance * actor.Rules.TickRate / length), actor.LastMoved + length, skill);
        }

        public static void Launch(this Actor actor, StateRule state, Run run, EffectRule effect, double turn, double speed, double range)
        {
            (speed, range) = (Clamp(speed, 0, Farthest), Clamp(range, 0, Farthest));
            if (speed == 0 || range == 0) return;
            var facing = AsFacing(actor.AimOf(state, run) + Clamp(turn, -Farthest, Farthest));
            var velocity = Velocity(facing, speed);
            actor.Emit(new PredictedLaunch
            {
                Name = effect.Name,
                Motion = new BodyMotion(actor.Body.X, actor.Body.Y, velocity.X, velocity.Y, facing),
                Ends = actor.Tick + actor.Ticks(range / speed),
                ThroughWalls = effect.ThroughWalls,
            });
        }

        private static Point Velocity(double degrees, double speed)
        {
            var unit = Direction(degrees);
            return new Point(Walking.Truncate(unit.X * speed), Walking.Truncate(unit.Y * speed));
        }

        private static double DistanceTo(this Actor actor, Point point) => Walking.Length(point.X - actor.Body.X, point.Y - actor.Body.Y);

        private static double HeadingTo(this Actor actor, Point point, double otherwise) =>
            Heading(point.X - actor.Body.X, point.Y - actor.Body.Y, otherwise);

        private static Point? PlaceOf(this Actor actor, string? other) => other is null ? null : actor.World.Body(other)?.At;

        private static Point Stick(this Actor actor)
        {
            var state = actor.State;
            return new Point(
                state.Input("move_x") + state.Input("right") - state.Input("left"),
                state.Input("move_y") + state.Input("up") - state.Input("down"));
        }

        /// <summary>Returns the angle to face: towards a locked-on target, else the aim, else the walking direction.</summary>
        private static double WantedFacing(this Actor actor)
        {
            var lockedOn = actor.Rules.Body?.LocksOn == true ? actor.PlaceOf(actor.State.Target) : null;
            if ((lockedOn ?? actor.State.AimAt) is { } point) return actor.HeadingTo(point, actor.Body.Facing);
            var stick = actor.Stick();
            return actor.State.AimAngle ?? Heading(stick.X, stick.Y, actor.Body.Facing);
        }

        private static void Turn(this Actor actor, double facing)
        {
            if (!(actor.Rules.Body is { } rule) || rule.Stopped.Holds(actor) || actor.Holder(rule.TurnsWith) != null) return;
            var body = actor.Body;
            actor.Body = new BodyMotion(body.X, body.Y, body.Vx, body.Vy, facing);
        }

        /// <summary>Pulls an aimed point in to the skill's range and to the bounds. No point means straight ahead.</summary>
        private static Point? WithinReach(this Actor actor, StateRule state, Point? point, double facing)
        {
            if (!(actor.Rules.Body is { } rule)) return null;
            var (x, y, ahead) = (actor.Body.X, actor.Body.Y, Direction(facing));
            var reach = state.Range is null ? (double?)null : Clamp(state.Range.Of(actor), 0, Farthest);
            var (dx, dy) = point is { } aimed ? (aimed.X - x, aimed.Y - y) : (ahead.X * (reach ?? 0), ahead.Y * (reach ?? 0));
            var distance = Walking.Length(dx, dy);
            var share = reach is double most && distance > most ? most / distance : 1;
            return new Point(Clamp(x + dx * share, rule.Low.X, rule.High.X), Clamp(y + dy * share, rule.Low.Y, rule.High.Y));
        }

        /// <summary>Returns the direction in which a run's effects act at this moment.</summary>
        private static double AimOf(this Actor actor, StateRule state, Run run) =>
            ((state.Aim == "target" ? actor.PlaceOf(run.Target) : null) ?? run.Point) is { } point
                ? actor.HeadingTo(point, actor.Body.Facing)
                : run.Angle ?? actor.Body.Facing;
    }
}
