using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Castline.Predicting;

namespace Castline.Tests
{
    /// <summary>
    /// Holds the predictor to what the server did in protocol/vectors/prediction.json. The server's own tests run this
    /// on new random games too, by naming another file in CASTLINE_PREDICTION_VECTORS.
    /// </summary>
    internal static class PredictorTests
    {
        private const int TicksAhead = 20;

        public static void FromEveryTickThePredictionEqualsTheServerUntilSomethingInterferes()
        {
            var path = Environment.GetEnvironmentVariable("CASTLINE_PREDICTION_VECTORS");
            var cases = (path is null ? Plain.Vectors("prediction") : Plain.Parse(File.ReadAllText(path)))["cases"].Items.ToList();
            Check.True(cases.Count > 0, "there are cases");
            foreach (var match in cases) CheckCase(match);
        }

        public static void ABlinkThatWouldEndInsideABoxLandsAtItsWall()
        {
            IEnumerable<Wall> Box(double low, double high) => new[] { (low, low, high, low), (high, low, high, high), (high, high, low, high), (low, high, low, low) }
                .Select(side => new Wall(new Data(Plain.Of(new[] { side.Item1, side.Item2, side.Item3, side.Item4, 0 }))));
            var walls = Box(0, 6).Concat(Box(-20, 20)).ToList();
            Check.Same(new[] { 5, 10 }.Select(far => Surroundings.BlinkLanding(walls, walls, new Point(-2, 3), new Point(far, 0), 0.5).X), new[] { -0.5, 8 });
        }

        public static void RulesOfAnotherVersionLeadToNoGuess()
        {
            var server = new FakeServer();
            server.Say(new { type = "prediction", tick = 100, rules = new { version = Rules.Version + 1 }, state = new { } });
            server.Room.Input("attack");
            server.Wait(50);
            Check.Same(new object?[] { server.Room.Clips()[0].ActionClip, server.Room.PredictedState().Skills["slash"].Phase }, new[] { "idle", "idle" });
        }

        private static void CheckCase(Data match)
        {
            var (steps, known) = (match["steps"].Items.ToArray(), new List<(Rules Rules, State State)>());
            foreach (var message in steps.Select(step => step["message"]))
            {
                var (rules, state) = message["rules"].IsNull ? (known[^1].Rules, known[^1].State.Copy()) : (new Rules(message["rules"]), new State());
                state.Apply(message["state"]);
                known.Add((rules, state));
            }
            for (var start = 0; start < steps.Length; start++)
            {
                var (rules, state) = known[start];
                var predictor = new Predictor(rules, state, BodyOf(steps[start]), start, new StillWorld(match, rules));
                var actor = predictor.Actor;
                foreach (var step in steps.Skip(start + 1).Take(TicksAhead).TakeWhile(step => step["interference"].IsNull))
                {
                    actor.Events.Clear();
                    predictor.Step(step["commands"].Items.Select(CommandOf).ToList());
                    var given = actor.Events.Select((happening, index) => Fields(happening, step["events"][index]));
                    Check.Same(
                        Essentials(given, actor.Body, actor.State, actor.Tick),
                        Essentials(step["events"].Items, BodyOf(step), known[(int)actor.Tick].State, actor.Tick),
                        $"{match["name"].Text}, predicting tick {actor.Tick} from tick {start}");
                }
            }
        }

        private static BodyMotion BodyOf(Data step) => new BodyMotion(step["body"]);

        private static Message CommandOf(Data command)
        {
            var message = new Message(command["type"].Name);
            foreach (var key in command.Keys) message[key] = key == "at" ? Rules.PointOf(command[key]) : command[key].Value;
            return message;
        }

        /// <summary>Returns the parts of a tick's outcome that the predictor must get exactly right.</summary>
        private static object Essentials(object events, BodyMotion body, State state, long tick) => new
        {
            events,
            body,
            stats = state.Stats.Where(stat => !stat.Key.Contains('.')).ToDictionary(stat => stat.Key, stat => stat.Value.Base),
            runs = state.Runs.ToDictionary(run => run.Key, run => $"{run.Value.Step} {run.Value.Phase} {Math.Min(run.Value.Ends, 1e9)}"),
            requests = state.Requests.ToDictionary(request => request.Key, request => $"{request.Value.IsBuffered} {request.Value.Closes}"),
            cooldowns = state.Cooldowns.Where(timer => timer.Value.Ends > tick).ToDictionary(timer => timer.Key, timer => $"{timer.Value}"),
        };

        /// <summary>Returns a predicted event with the fields that the recorded one has, or with all if there is none.</summary>
        private static object Fields(Predicted happening, Data recorded)
        {
            var fields = new Data(Plain.Of(happening switch
            {
                PredictedPhase phase => new { Event = "phase", phase.Tick, phase.Skill, phase.State, phase.Phase },
                PredictedClip clip => new { Event = "clip", clip.Tick, clip.Layer.Controller, Layer = clip.Layer.Name, clip.Clip, clip.Offset, clip.Fade, clip.Speed, clip.By },
                PredictedClipMark mark => new { Event = "clip_event", mark.Tick, mark.Layer.Controller, Layer = mark.Layer.Name, mark.Clip, mark.Name, mark.Value },
                PredictedLaunch { Motion: var motion } shot => new { Event = "launch", shot.Tick, shot.Name, shot.Ends, shot.ThroughWalls, motion.X, motion.Y, motion.Vx, motion.Vy, motion.Facing },
                _ => (object)happening,
            }));
            return (recorded.IsNull ? fields : recorded).Keys.ToDictionary(key => key, key => fields[key]);
        }

        /// <summary>The walls of a case, and the other bodies, which stand still.</summary>
        private sealed class StillWorld : IWorld
        {
            private readonly List<Wall> _walls;
            private readonly Data _others;
            private readonly Rules _rules;

            public StillWorld(Data match, Rules rules) =>
                (_walls, _others, _rules) = (match["walls"].Items.Select(wall => new Wall(wall)).ToList(), match["others"], rules);

            public Point Slide(Point from, Point velocity, long tick, Shove? shove, out bool endsShove)
            {
                endsShove = false;
                return Walking.Step(_walls, from.X, from.Y, velocity, _rules.Body!.Radius, _rules.TickRate);
            }

            public Point Land(Point from, Point move, long tick) => Surroundings.BlinkLanding(_walls, _walls, from, move, _rules.Body!.Radius);

            public (Point At, double Radius)? Body(string actor) =>
                _others[actor] is { IsNull: false } body ? (new Point(body["x"].Number, body["y"].Number), body["radius"].Number) : null;
        }
    }
}
