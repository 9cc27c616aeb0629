using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>
    /// The client's copy of a room's state. It starts from the welcome message, and each tick's events keep it up to
    /// date. It does no I/O and reads no clock.
    /// </summary>
    internal sealed class Mirror
    {
        // The projectiles and areas, by uid. Each was at its stored position on its Anchor tick.
        private readonly SortedList<long, (WorldObject Object, long Anchor)> _objects = new SortedList<long, (WorldObject, long)>();
        // The actors that have despawned on this tick. All references to them are cleared in one pass over the room.
        private readonly HashSet<string?> _gone = new HashSet<string?>();
        private readonly Unpacker _unpacker;
        private string? _own;

        public Mirror(Data welcome)
        {
            var room = new RoomState(welcome["room"]);
            Game = new GameInfo(welcome["game"]);
            Tick = welcome["tick"].Whole;
            Ack = welcome["ack"].WholeOrNull;
            Variables = new Dictionary<string, double>(room.Variables);
            Phase = room.Phase;
            PhaseEnds = room.Ends;
            Cues = room.Cues;
            Result = room.Result;
            foreach (var worldObject in room.Objects) _objects[worldObject.Uid] = (worldObject, Tick);
            Walls = new MirroredWalls(Game, room);
            _own = welcome["has_actor"].IsTrue ? welcome["actor"].Text : null;
            _unpacker = new Unpacker(
                welcome["game"]["names"],
                welcome["numbers"],
                (actor, controller, layer) => Find(actor)?.Controller(controller)?.Playing(layer, Tick));
            TakeStates(welcome["actors"]);
        }

        public GameInfo Game { get; }
        public MirroredWalls Walls { get; }
        public long Tick { get; private set; }
        public long? Ack { get; private set; }
        public Dictionary<string, MirroredActor> Actors { get; } = new Dictionary<string, MirroredActor>();
        public Dictionary<string, double> Variables { get; }
        public string? Phase { get; private set; }
        public long? PhaseEnds { get; private set; }
        public IReadOnlyList<Cue> Cues { get; private set; }
        public MatchResult? Result { get; private set; }

        /// <summary>The player's own actor. It is null once that despawns, even if a new actor takes its id.</summary>
        public MirroredActor? Own => Find(_own);

        /// <summary>Copies a list of cues with one cue added or replaced. A cue with null data is removed.</summary>
        public static Cue[] WithCue(IEnumerable<Cue> cues, Cue changed) => cues
            .Where(cue => cue.Uid != changed.Uid)
            .Append(changed)
            .Where(cue => !cue.Data.IsNull)
            .OrderBy(cue => cue.Uid)
            .ToArray();

        public MirroredActor? Find(string? actor) => actor != null && Actors.TryGetValue(actor, out var found) ? found : null;

        /// <summary>Applies a tick, which is the array [tick, events, ack, actors], and returns its events.</summary>
        public List<GameEvent> Apply(Data message)
        {
            Tick = message[0].Whole;
            Ack = message[2].WholeOrNull ?? Ack;
            var events = new List<GameEvent>();
            foreach (var packed in message[1].Items)
            {
                if (!(_unpacker.Read(Tick, packed) is { } happened)) continue;
                Apply(happened);
                events.Add(happened);
            }
            ForgetGone();
            TakeStates(message[3]);
            return events;
        }

        public WorldObject[] Objects(double tick)
        {
            var objects = new WorldObject[_objects.Count];
            for (var i = 0; i < objects.Length; i++)
            {
                var (moved, anchor) = _objects.Values[i];
                moved.Motion = moved.Motion.After((tick - anchor) / Game.TickRate);
                objects[i] = moved;
            }
            return objects;
        }

        private void Apply(GameEvent happened)
        {
            switch (happened)
            {
                case DespawnEvent { Actor: { } gone }:
                    Actors.Remove(gone);
                    if (_own == gone) _own = null;
                    _gone.Add(gone);
                    break;
                case SpawnEvent when _gone.Contains(happened.Actor):
                    ForgetGone(); // From here on, the id stands for a new actor.
                    break;
                case ObjectEvent { Change: "ended" } ended:
                    _objects.Remove(ended.Object.Uid);
                    break;
                case ObjectEvent live:
                    _objects[live.Object.Uid] = (live.Object, Tick);
                    break;
                case WallEvent wall:
                    Walls.Apply(wall);
                    break;
                case VariableEvent variable:
                    Variables[variable.Variable] = variable.Value;
                    break;
                case RoomPhaseEvent entered:
                    Phase = entered.Phase;
                    PhaseEnds = entered.Ends;
                    break;
                case ResultEvent ending:
                    Result = ending.Result;
                    break;
                case CueEvent { Actor: null } cue:
                    Cues = WithCue(Cues, cue.Cue);
                    break;
                default:
                    // An actor that appeared on this tick is not in the mirror yet. Its state comes after the events.
                    Find(happened.Actor)?.Apply(happened);
                    break;
            }
        }

        private void ForgetGone()
        {
            if (_gone.Count == 0) return;
            foreach (var actor in Actors.Values) actor.Forget(_gone);
            foreach (var held in _objects.Values.Where(held => _gone.Contains(held.Object.Source)).ToArray())
            {
                var orphan = held.Object;
                orphan.Source = null;
                _objects[orphan.Uid] = (orphan, held.Anchor);
            }
            _gone.Clear();
        }

        private void TakeStates(Data states)
        {
            foreach (var state in states.Items)
            {
                var actor = state["actor"].Name;
                Actors[actor] = new MirroredActor(Game, state, actor == _own, Tick, Find(actor));
            }
        }
    }
}
