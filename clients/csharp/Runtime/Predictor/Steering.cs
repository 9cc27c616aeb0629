using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Predicting
{
    /// <summary>Holds the stick along the path of a <c>go_to</c> command.</summary>
    /// <remarks>A client finds no paths. It takes a new command to lead straight to its point, until the server's path arrives.</remarks>
    internal static class Steering
    {
        // A body this close to a point is there.
        private const double Reached = 0.002;
        private const double SecondsBetweenLooks = 0.5;

        private static readonly string[] Stick = { "move_x", "move_y" };
        private static readonly string[] WalkingInputs = { "move_x", "move_y", "left", "right", "down", "up" };

        /// <summary>Begins a walk to a point, or with null ends the walk.</summary>
        public static void GoTo(this Actor actor, Point? at)
        {
            var state = actor.State;
            var released = at != null ? WalkingInputs : Stick.Where(input => state.Walk != null && !state.Waiting(input).Any());
            foreach (var input in released) state.Replace(input, 0);
            state.Walk = at is { } goal ? (new[] { goal }, actor.Tick, 0) : ((Point[], long, double)?)null;
        }

        /// <summary>Points the stick at the next point of the path if that is due. A walking key ends the walk.</summary>
        public static void Steer(this Actor actor)
        {
            if (actor.State.Walk is { } walk && actor.Rules.Body is { } rule) Steer(actor, walk, Numbers.Clamp(rule.Speed.Of(actor)));
        }

        private static void Steer(Actor actor, (Point[] Path, long Due, double Speed) walk, double speed)
        {
            var (state, body, rate) = (actor.State, actor.Body, actor.Rules.TickRate);
            var isByHand = WalkingInputs.Any(input => state.Waiting(input).Any(value => value != 0));
            var isLetGo = Stick.Any(input => state.Waiting(input).Any());
            if (!isByHand && !isLetGo && actor.Tick < walk.Due && speed == walk.Speed) return;
            var path = walk.Path.SkipWhile(point => actor.DistanceTo(point) <= Reached).ToArray();
            if (isByHand || path.Length == 0)
            {
                actor.GoTo(null);
                return;
            }
            // The last stretch is walked a little more slowly, so that a tick ends just at the point.
            var length = actor.DistanceTo(path[0]);
            var exact = length / speed * rate;
            var ticks = Math.Min(Math.Ceiling(exact), Math.Ceiling(SecondsBetweenLooks * rate));
            var size = speed > 0 ? length * Math.Max(1, ticks / exact) : double.PositiveInfinity;
            state.Replace("move_x", (path[0].X - body.X) / size);
            state.Replace("move_y", (path[0].Y - body.Y) / size);
            state.Walk = (path, speed > 0 ? actor.Tick + (long)ticks : Numbers.Never, speed);
        }

        private static IEnumerable<double> Waiting(this State state, string input) =>
            state.Inputs.GetValueOrDefault(input)?.Skip(1) ?? Enumerable.Empty<double>();

        /// <summary>Has an input take this value next, in place of any values that wait.</summary>
        private static void Replace(this State state, string input, double value) => state.Inputs[input] = new[] { state.Input(input), value };
    }
}
