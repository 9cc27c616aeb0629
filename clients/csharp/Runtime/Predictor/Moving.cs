using System;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>Walks, turns, aims and dashes the predicted body, and launches its projectiles.</summary>
    internal static class Moving
    {
        private const int WidestFan = 360;

        // The degrees between neighbours in a fan that has no spread.
        private const int UsualFanStep = 10;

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
            var shove = actor.Tick <= actor.State.Shove?.Ends ? actor.State.Shove : null;
            if (shove != null && actor.State.Walk is { } walk) actor.State.Walk = (walk.Path, actor.Tick, walk.Speed);
            var wanted = shove?.Velocity ?? Walking.Walk(actor.Stick(), speed * pace);
            var (at, velocity, rate, endsShove) = (new Point(actor.Body.X, actor.Body.Y), default(Point), actor.Rules.TickRate, false);
            if (shove?.IsBlink == true) at = actor.World.Land(at, new Point(wanted.X / rate, wanted.Y / rate), actor.Tick);
            else velocity = actor.World.Slide(at, wanted, actor.Tick, shove, out endsShove);
            if (endsShove) actor.State.Shove = null;
            actor.Body = new BodyMotion(at.X + velocity.X / rate, at.Y + velocity.Y / rate, velocity.X, velocity.Y, actor.Body.Facing);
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

        /// <summary>Starts a shove. A dash or a blink belongs to its skill and stops at the run's goal, unlike a push.</summary>
        public static void Shove(this Actor actor, SkillRule skill, Run run, EffectRule effect, Locals locals)
        {
            var (state, isPush) = (skill.States[run.Step], effect.Verb == "push");
            var distance = Clamp(effect.Distance.Of(actor, locals), -Farthest, Farthest);
            if (!isPush && run.Point is { } goal) distance = Math.Min(distance, actor.DistanceTo(goal));
            else if (!isPush && state.Aim == "target" && actor.GapTo(run.Target) is double gap)
            {
                distance = Math.Min(distance, Math.Max(0, gap - (actor.Rules.Body?.Radius ?? 0)));
            }
            var length = Math.Max(1, actor.Ticks(effect.For?.Of(actor, locals) ?? 0));
            actor.State.Shove = new Shove
            {
                Velocity = Velocity(actor.AimOf(state, run), distance * actor.Rules.TickRate / length),
                // A shove that begins after this tick's move makes its first move on the next tick.
                Ends = actor.LastMoved + length,
                Skill = isPush ? null : skill.Id,
                ThroughBodies = effect.ThroughBodies,
                IsBlink = effect.Verb == "blink",
            };
        }

        /// <summary>Evaluates a launch effect, and returns the action that launches its projectiles at the next settle.</summary>
        public static Action PrepareLaunch(this Actor actor, StateRule state, Run run, EffectRule effect, Locals locals)
        {
            double Value(Tree tree, double low, double high) => Clamp(tree.Of(actor, locals), low, high);
            var (speed, range) = (Value(effect.Speed, 0, Farthest), Value(effect.Range, 0, Farthest));
            var (turn, count) = (Value(effect.Turn, -Farthest, Farthest), Math.Floor(Tidy(Value(effect.Count, 0, WidestFan))));
            var width = effect.Spread is null ? UsualFanStep * (count - 1) : Value(effect.Spread, 0, 360);
            return () =>
            {
                for (var index = 0; index < count && speed != 0 && range != 0; index++)
                {
                    var fanned = count < 2 ? 0 : width >= 360 ? index * 360 / count : index * width / (count - 1) - width / 2;
                    var facing = AsFacing(actor.AimOf(state, run) + turn + fanned);
                    var velocity = Velocity(facing, speed);
                    actor.Emit(new PredictedLaunch
                    {
                        Name = effect.Name,
                        Motion = new BodyMotion(actor.Body.X, actor.Body.Y, velocity.X, velocity.Y, facing),
                        Ends = actor.Tick + actor.Ticks(range / speed),
                        ThroughWalls = effect.ThroughWalls,
                    });
                }
            };
        }

        public static double DistanceTo(this Actor actor, Point point) => Walking.Length(point.X - actor.Body.X, point.Y - actor.Body.Y);

        private static Point Velocity(double degrees, double speed)
        {
            var unit = Direction(degrees);
            return new Point(Walking.Truncate(unit.X * speed), Walking.Truncate(unit.Y * speed));
        }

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
