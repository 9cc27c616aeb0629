using System;
using System.Linq;

namespace Castline.Tests
{
    /// <summary>
    /// Checks the client's decoding, mirror and movement against what the server recorded in protocol/vectors.
    /// </summary>
    internal static class VectorTests
    {
        public static void EachMatchGivesTheExpectedEventsAndStates() => PlayEachMatch("msgpack");

        public static void EachMatchGivesTheSameInDenseTicks() => PlayEachMatch("dense");

        public static void TheRarePartsOfDenseTicksExpandToTheExpectedPackedTicks()
        {
            var expander = new Expander();
            foreach (var step in Plain.Vectors("dense")["frames"].Items)
            {
                var message = expander.Decode(Convert.FromHexString(step["frame"].Name));
                // Comparing the text also checks the order of the keys.
                Check.True(step["packed"].IsNull || Plain.Json(message) == Plain.Json(step["packed"]), step["why"].Name);
            }
        }

        private static void PlayEachMatch(string encoding)
        {
            foreach (var match in new[] { "duel", "arena", "moba", "shooter", "versus", "animator", "content", "doors" })
            {
                var steps = Plain.Vectors(match)["steps"].Items.ToList();
                var expander = new Expander();
                Data Expand(Data frame) => expander.Decode(Convert.FromHexString(frame.Name));
                var mirror = new Mirror(Expand(steps[0][encoding][0]));
                foreach (var step in steps.Skip(1))
                {
                    var events = step[encoding].Items.SelectMany(frame => mirror.Apply(Expand(frame))).ToList();
                    var tick = step["tick"].Whole;
                    var jsonEvents = step["json"].Items.SelectMany(frame => Plain.Parse(frame.Name)["events"].Items);
                    Check.Same(events, jsonEvents.Select(fields => GameEvent.Read(tick, fields) ?? throw new Exception($"{fields["event"].Text} is unknown")));
                    if (step["states"].IsNull) continue;
                    var states = mirror.Actors.OrderBy(actor => actor.Key, StringComparer.Ordinal).Select(actor => actor.Value.State(tick));
                    Check.Same(states, step["states"]);
                    Check.Same(mirror.Objects(tick), step["objects"]);
                    Check.Same(mirror.Walls.Standing, step["walls"].Items);
                }
                Check.Same(mirror.Ack, 80);
            }
        }

        public static void FreeDataIsInTheGamesDescription()
        {
            var game = new Mirror(Read(Plain.Vectors("content")["steps"][0]["msgpack"][0])).Game;
            Check.True(game.Kinds["mage"].Data["scale"].Number == 1.5, "the kind's data");
            Check.True(game.Skills["nova"].Data["sound"].Text == "boom", "the skill's data");
            Check.True(game.Statuses["lit"].Data["glow"].IsTrue, "the status's data");
        }

        public static void AnEventWithAnUnknownCodeOrValueIsSkipped()
        {
            foreach (var newer in Plain.Vectors("newer")["skipped"].Items)
            {
                var mirror = WelcomedToMoba();
                string Held() => Plain.Json(new object[] { mirror.Own!.State(10), mirror.Objects(10) });
                var before = Held();
                Check.True(mirror.Apply(TickOf(newer["event"])).Count == 0 && Held() == before, newer["why"].Name);
                if (!newer["known"].IsNull) Check.Same(mirror.Apply(TickOf(newer["known"])).Count, 1);
            }
        }

        public static void AStateWithAnUnknownPhaseIsStillRead()
        {
            var mirror = WelcomedToMoba();
            var state = Plain.Json(mirror.Own!.State(10)).Replace("\"phase\":\"idle\"", "\"phase\":\"charging\"");
            Check.True(state.Contains("charging"), state);
            state = state.Replace("\"target\":null", "\"target\":\"blue-bot\"");
            mirror.Apply(Plain.Parse($"[10, [], null, [{state}]]"));
            var held = mirror.Own!.State(10);
            Check.Same(new object?[] { held.Target, held.Skills["bolt"].Phase }, new[] { "blue-bot", "idle" });
        }

        public static void AnEventWithAnUnknownItemOrFieldIsStillRead()
        {
            foreach (var newer in Plain.Vectors("newer")["extended"].Items)
            {
                var mirror = WelcomedToMoba();
                Check.Same(mirror.Apply(TickOf(newer["event"])).Count, 1);
                Check.Same(mirror.Own!.Target, newer["target"]);
            }
        }

        public static void ADespawnClearsATargetButSparesANewActorWithTheSameId()
        {
            const string Targets = "{\"event\":\"target\",\"actor\":\"guest-1\",\"target\":\"a\"}";
            const string Despawns = "{\"event\":\"despawn\",\"actor\":\"a\"}";
            const string Spawns = "{\"event\":\"spawn\",\"actor\":\"a\",\"kind\":\"minion\"}";
            var mirror = WelcomedToMoba();
            Check.Same(mirror.Apply(Plain.Parse($"[10, [{Targets}, {Despawns}], null, []]")).Count, 2);
            Check.True(mirror.Own!.Target == null, "the target is gone");
            mirror.Apply(Plain.Parse($"[11, [{Despawns}, {Spawns}, {Targets}], null, []]"));
            Check.Same(mirror.Own!.Target, "a");
        }

        public static void AWalkIsTheServersToTheLastBit()
        {
            foreach (var trip in Plain.Vectors("motion")["trips"].Items)
            {
                var walls = trip["walls"].Items.Select(wall => new Wall(wall)).ToList();
                var (x, y, rate) = (0.0, 0.0, (int)trip["tick_rate"].Whole);
                foreach (var step in trip["steps"].Items)
                {
                    var wanted = Walking.Walk(new Point(step[0].Number, step[1].Number), trip["speed"].Number);
                    var velocity = Walking.Step(walls, x, y, wanted, trip["radius"].Number, rate);
                    (x, y) = (x + velocity.X / rate, y + velocity.Y / rate);
                    Check.True(new[] { velocity.X, velocity.Y, x, y }.SequenceEqual(step.Items.Skip(2).Select(expected => expected.Number)), trip["name"].Name);
                }
            }
        }

        public static void AWalkAmongSolidBodiesStaysWithinAHundredthOfAUnitOfTheServers()
        {
            var vectors = Plain.Vectors("leaning");
            foreach (var trip in vectors["trips"].Items)
            {
                var (mirror, neighbours) = (new Mirror(vectors["welcome"]), new Neighbours());
                foreach (var state in trip["actors"].Items) mirror.Actors[state["actor"].Name] = new MirroredActor(mirror.Game, state, false, 0, null);
                neighbours.Find(mirror, 4, 9);
                var (x, y, walls) = (0.0, 0.0, mirror.Game.Space!.Walls.ToList());
                foreach (var step in trip["steps"].Items)
                {
                    var velocity = neighbours.Step(walls, x, y, Walking.Walk(new Point(step[0].Number, step[1].Number), 4));
                    (x, y) = (x + velocity.X / mirror.Game.TickRate, y + velocity.Y / mirror.Game.TickRate);
                    Check.True(Walking.Length(x - step[2].Number, y - step[3].Number) < 0.01, $"{trip["name"].Name}: {x}, {y}");
                }
            }
        }

        public static void EachPressIsRefusedForTheRecordedReason()
        {
            var vectors = Plain.Vectors("refusals");
            var game = new GameInfo(vectors["game"]);
            foreach (var moment in vectors["cases"].Items)
            {
                var tick = moment["tick"].Whole;
                var actor = new MirroredActor(game, moment["actor"], true, tick - 1, null);
                foreach (var skill in moment["refusals"].Keys)
                {
                    var (found, wanted) = (Refusals.Of(game, actor, skill, tick), moment["refusals"][skill]);
                    var isSame = (found?.Reason, found?.Cause, found?.Message) == (wanted["reason"].Text, wanted["cause"].Text, wanted["message"].Text);
                    Check.True(isSame, $"{skill} on tick {tick}: {found?.Message}");
                }
            }
        }

        public static void MessagePackGivesBackWhatWentInAndRefusesWhatIsCut()
        {
            var value = Plain.Of(new
            {
                numbers = new[] { 0, 127, 128, -1, -32, -33, 1L << 31, -(1L << 31), 1L << 53, 0.1 },
                text = new[] { "", string.Concat(Enumerable.Repeat("ана🙂", 40)) },
                nulls = new object?[70],
            });
            var bytes = MessagePack.Encode(value);
            Check.Same(MessagePack.Decode(bytes), value);
            for (var length = 0; length < bytes.Length; length++) Check.Throws<FormatException>(() => MessagePack.Decode(bytes[..length]));
        }

        private static Mirror WelcomedToMoba() => new Mirror(Read(Plain.Vectors("moba")["steps"][0]["msgpack"][0]));

        private static Data TickOf(Data packed) => new Data(Plain.Of(new object[] { 10, new[] { packed } }));

        private static Data Read(Data frame) => MessagePack.Decode(Convert.FromHexString(frame.Name));
    }
}
