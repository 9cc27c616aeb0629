// Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
using System.Collections.Generic;

namespace Castline
{
    /// <summary>How to present a skill or a status to players.</summary>
    public abstract class Label
    {
        private protected Label(Data data)
        {
            Name = data["name"].Name;
            Icon = data["icon"].Text;
            Description = data["description"].Text;
        }

        /// <summary>The display name.</summary>
        public string Name { get; internal set; }

        /// <summary>The icon, as the game file gives it.</summary>
        public string? Icon { get; internal set; }

        /// <summary>Text for a tooltip.</summary>
        public string? Description { get; internal set; }
    }

    /// <summary>How a kind's body blocks and pushes other solid bodies.</summary>
    public sealed partial class SolidInfo
    {
        internal SolidInfo(Data data)
        {
            Mass = data["mass"].Number;
            PassesAllies = data["passes_allies"].IsTrue;
            Unless = data["unless"].ToArray<string>(item => item.Name);
        }

        /// <summary>How hard the body is to push. A body whose speed is 0 cannot be pushed at all.</summary>
        public double Mass { get; internal set; }

        /// <summary>Whether the body and its allies pass through each other.</summary>
        public bool PassesAllies { get; internal set; }

        /// <summary>The stats that make the body block nobody while they are not 0.</summary>
        public IReadOnlyList<string> Unless { get; internal set; }
    }

    /// <summary>What a client needs to draw a kind's body and to predict its walk.</summary>
    public sealed partial class BodyInfo
    {
        internal BodyInfo(Data data)
        {
            Radius = data["radius"].Number;
            Speed = data["speed"].NumberOrNull;
            SpeedStat = data["speed"].Text;
            MovesWith = data["moves_with"].Text;
            TurnsWith = data["turns_with"].Text;
            StoppedBy = data["stopped_by"].ToArray<string>(item => item.Name);
            LocksOn = data["locks_on"].IsTrue;
            Solid = data["solid"].IsNull ? null : new SolidInfo(data["solid"]);
        }

        /// <summary>The radius of the body's circle.</summary>
        public double Radius { get; internal set; }

        /// <summary>The walking speed, if it is a plain number.</summary>
        internal double? Speed { get; set; }

        /// <summary>The stat that holds the walking speed, if one does.</summary>
        internal string? SpeedStat { get; set; }

        /// <summary>The channel whose holder slows the body to that state's <c>pace</c>.</summary>
        internal string? MovesWith { get; set; }

        /// <summary>The channel whose holder locks the body's facing.</summary>
        internal string? TurnsWith { get; set; }

        /// <summary>The stats that keep the body from walking and turning while they are not 0.</summary>
        internal IReadOnlyList<string> StoppedBy { get; set; }

        /// <summary>Whether the body faces its target.</summary>
        internal bool LocksOn { get; set; }

        /// <summary>How the body blocks others, if it is solid.</summary>
        public SolidInfo? Solid { get; internal set; }
    }

    /// <summary>One kind of actor.</summary>
    public sealed partial class KindInfo
    {
        internal KindInfo(Data data)
        {
            Actions = data["actions"].ToTable<IReadOnlyList<string>>(item => item["inputs"].ToArray<string>(inner => inner.Name));
            ActionStates = data["action_states"].ToTable<IReadOnlyDictionary<string, bool>>(item => item.ToTable<bool>(inner => inner.IsTrue));
            Keys = data["keys"].ToTable<string>(item => item.Name);
            Slots = data["slots"].ToArray<string>(item => item.Name);
            Buttons = data["buttons"].ToArray<string>(item => item.Name);
            Kept = data["kept"].ToArray<string>(item => item.Name);
            InterruptStats = data["interrupt_stats"].ToArray<string>(item => item.Name);
            Maxima = data["maxima"].ToTable<double>(item => item.Number);
            Body = data["body"].IsNull ? null : new BodyInfo(data["body"]);
            Data = data["data"];
        }

        /// <summary>The inputs of each action.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<string>> Actions { get; internal set; }

        /// <summary>
        /// For each action that has <c>states</c>, the stats that must be on (true) or off (false) for it to be valid.
        /// </summary>
        public IReadOnlyDictionary<string, IReadOnlyDictionary<string, bool>> ActionStates { get; internal set; }

        /// <summary>For each skill that is bound to an action, the name of that action.</summary>
        public IReadOnlyDictionary<string, string> Keys { get; internal set; }

        /// <summary>The actions that use an actor's first skill, its second, and so on.</summary>
        public IReadOnlyList<string> Slots { get; internal set; }

        /// <summary>The skills that a player may name in <c>use</c> and <c>stop</c>.</summary>
        public IReadOnlyList<string> Buttons { get; internal set; }

        /// <summary>The stats that survive a respawn, such as a score, if there are any.</summary>
        public IReadOnlyList<string> Kept { get; internal set; }

        /// <summary>The stats that interrupt and block skills while they are not 0.</summary>
        public IReadOnlyList<string> InterruptStats { get; internal set; }

        /// <summary>The maximum of each stat whose <c>max</c> is a plain number.</summary>
        public IReadOnlyDictionary<string, double> Maxima { get; internal set; }

        /// <summary>The kind's body, or null if it has none.</summary>
        public BodyInfo? Body { get; internal set; }

        /// <summary>The free <c>data</c> that the game file gives it, such as a model or a sound.</summary>
        public Data Data { get; internal set; }
    }

    /// <summary>
    /// A window in which other skills may cut a run short. Its times are in ticks, for a run at normal speed.
    /// </summary>
    public sealed partial class CancelInfo
    {
        internal CancelInfo(Data data)
        {
            Into = data["into"].ToArray<string>(item => item.Name);
            During = data["during"].Name;
            Opens = data["opens"].Whole;
            Closes = data["closes"].WholeOrNull;
        }

        /// <summary>The skills that may cut the run short.</summary>
        public IReadOnlyList<string> Into { get; internal set; }

        /// <summary>The phase in which the window opens.</summary>
        public string During { get; internal set; }

        /// <summary>How long after the start of that phase the window opens.</summary>
        public long Opens { get; internal set; }

        /// <summary>The window's last tick, counted likewise. Null is the end of the phase.</summary>
        public long? Closes { get; internal set; }
    }

    /// <summary>One state of a skill, such as one swing of a combo.</summary>
    public sealed partial class StateInfo
    {
        internal StateInfo(Data data)
        {
            Id = data["id"].Name;
            Occupies = data["occupies"].ToArray<string>(item => item.Name);
            Lengths = data["lengths"].ToTable<double>(item => item.Number);
            Cost = data["cost"].ToTable<double?>(item => item.NumberOrNull);
            Priority = data["priority"].WholeOrNull ?? 0;
            Preempts = data["preempts"].IsTrue;
            QueueWindow = data["queue_window"].WholeOrNull;
            InputBuffer = data["input_buffer"].WholeOrNull;
            Cancels = data["cancels"].ToArray<CancelInfo>(item => new CancelInfo(item));
            Animation = data["animation"];
            Aim = data["aim"].Text;
            Range = data["range"].NumberOrNull;
            Pace = data["pace"].NumberOrNull ?? 1;
            Hit = data["hit"].IsNull ? null : new ShapeInfo(data["hit"]);
        }

        /// <summary>The state's id.</summary>
        public string Id { get; internal set; }

        /// <summary>The channels that the state holds while it runs.</summary>
        public IReadOnlyList<string> Occupies { get; internal set; }

        /// <summary>
        /// The ticks that each phase lasts at normal speed. A phase that is empty, held or computed is left out.
        /// </summary>
        public IReadOnlyDictionary<string, double> Lengths { get; internal set; }

        /// <summary>How much of each stat a run costs. Null is an expression, which clients cannot work out.</summary>
        public IReadOnlyDictionary<string, double?> Cost { get; internal set; }

        /// <summary>The state's <c>priority</c>. The default is 0.</summary>
        public long Priority { get; internal set; }

        /// <summary>Whether a use takes its channels from runs of lower priority.</summary>
        public bool Preempts { get; internal set; }

        /// <summary>How many ticks a use waits for a busy channel, if it queues.</summary>
        public long? QueueWindow { get; internal set; }

        /// <summary>How many ticks a use waits while this state is running.</summary>
        public long? InputBuffer { get; internal set; }

        /// <summary>When other skills may cut a run short.</summary>
        public IReadOnlyList<CancelInfo> Cancels { get; internal set; }

        /// <summary>The clip that the state plays.</summary>
        internal Data Animation { get; set; }

        /// <summary>What the state is aimed at, if the game has space.</summary>
        public string? Aim { get; internal set; }

        /// <summary>How far the state reaches, if the game has space. Null is no limit, or an expression.</summary>
        public double? Range { get; internal set; }

        /// <summary>
        /// The share of its speed that a body keeps while this state holds its <c>moves_with</c> channel. The default
        /// is 1.
        /// </summary>
        internal double Pace { get; set; }

        /// <summary>The region that the state hits, if the game has space.</summary>
        public ShapeInfo? Hit { get; internal set; }
    }

    /// <summary>One skill of the game.</summary>
    public sealed partial class SkillInfo : Label
    {
        internal SkillInfo(Data data) : base(data)
        {
            States = data["states"].ToArray<StateInfo>(item => new StateInfo(item));
            Charges = (int?)data["charges"].WholeOrNull;
            CooldownWindow = data["cooldown_window"].WholeOrNull;
            Ignores = data["ignores"].ToArray<string>(item => item.Name);
            IsToggle = data["toggle"].IsTrue;
            Data = data["data"];
        }

        /// <summary>The skill's states. A combo starts on the first.</summary>
        public IReadOnlyList<StateInfo> States { get; internal set; }

        /// <summary>How many charges the skill has when it is full.</summary>
        public int? Charges { get; internal set; }

        /// <summary>How many ticks a use waits for the cooldown to end.</summary>
        public long? CooldownWindow { get; internal set; }

        /// <summary>The interrupt stats that do not block the skill.</summary>
        public IReadOnlyList<string> Ignores { get; internal set; }

        /// <summary>Whether a second use stops the skill.</summary>
        public bool IsToggle { get; internal set; }

        /// <summary>The free <c>data</c> that the game file gives it, such as a model or a sound.</summary>
        public Data Data { get; internal set; }
    }

    /// <summary>One animation clip.</summary>
    public sealed partial class ClipInfo
    {
        internal ClipInfo(Data data)
        {
            Length = data["length"].Number;
            Loop = data["loop"].IsTrue;
            Speed = data["speed"].Number;
            Motions = data["motions"].ToTable<double>(item => item.Number);
        }

        /// <summary>The clip's length, in seconds.</summary>
        public double Length { get; internal set; }

        /// <summary>Whether the clip starts again when it reaches its end.</summary>
        public bool Loop { get; internal set; }

        /// <summary>The clip's own speed. A negative speed plays it backwards.</summary>
        public double Speed { get; internal set; }

        /// <summary>
        /// For a blend tree, the speed of each motion. Every motion plays at the same share of its length as the clip
        /// does, and from its end if that speed is negative.
        /// </summary>
        public IReadOnlyDictionary<string, double> Motions { get; internal set; }
    }

    /// <summary>One layer of a controller asset.</summary>
    public sealed partial class LayerInfo
    {
        internal LayerInfo(Data data)
        {
            Name = data["name"].Name;
            Weight = data["weight"].Number;
            Clips = data["clips"].ToTable<ClipInfo>(item => new ClipInfo(item));
            Mask = data["mask"].ToArray<string>(item => item.Name);
            Mode = data["mode"].Text;
            Follows = data["follows"].Text;
        }

        /// <summary>The layer's name.</summary>
        public string Name { get; internal set; }

        /// <summary>The layer's weight, unless the layer's state gives another.</summary>
        public double Weight { get; internal set; }

        /// <summary>The layer's clips, by name.</summary>
        public IReadOnlyDictionary<string, ClipInfo> Clips { get; internal set; }

        /// <summary>The only bones that the layer moves, each with those below it.</summary>
        public IReadOnlyList<string> Mask { get; internal set; }

        /// <summary>This is <c>additive</c> for a layer that adds to those before it.</summary>
        public string? Mode { get; internal set; }

        /// <summary>The layer that this one keeps in step with, as a synced layer does.</summary>
        public string? Follows { get; internal set; }
    }

    /// <summary>One status of the game.</summary>
    public sealed partial class StatusInfo : Label
    {
        internal StatusInfo(Data data) : base(data)
        {
            Tags = data["tags"].ToArray<string>(item => item.Name);
            Data = data["data"];
        }

        /// <summary>The status's tags.</summary>
        public IReadOnlyList<string> Tags { get; internal set; }

        /// <summary>The free <c>data</c> that the game file gives it, such as a model or a sound.</summary>
        public Data Data { get; internal set; }
    }

    /// <summary>A wall that stands only some of the time.</summary>
    public sealed partial class DoorInfo
    {
        internal DoorInfo(Data data)
        {
            Uid = data["uid"].Whole;
            Name = data["name"].Text;
            Segments = data["segments"].ToArray(wall => new Wall(wall));
            Filled = data["filled"].IsTrue;
        }

        /// <summary>A number that identifies the wall within the room.</summary>
        public long Uid { get; internal set; }

        /// <summary>The wall's <c>name</c> in the game file.</summary>
        public string? Name { get; internal set; }

        /// <summary>The wall's straight pieces.</summary>
        public IReadOnlyList<Wall> Segments { get; internal set; }

        /// <summary>Whether the pieces are the outline of a solid block.</summary>
        public bool Filled { get; internal set; }
    }

    /// <summary>One shape of a zone.</summary>
    public sealed partial class RegionInfo
    {
        internal RegionInfo(Data data)
        {
            Points = data["points"].ToArray<Point>(item => Point.Read(item));
            Radius = data["radius"].Number;
        }

        /// <summary>The corners of a polygon or a box in order, or the centre of a circle.</summary>
        public IReadOnlyList<Point> Points { get; internal set; }

        /// <summary>The radius of a circle, or 0 for any other shape.</summary>
        public double Radius { get; internal set; }
    }

    /// <summary>A named part of the arena.</summary>
    public sealed partial class ZoneInfo
    {
        internal ZoneInfo(Data data)
        {
            Points = data["points"].ToArray(Point.Read);
            Radius = data["radius"].Number;
            Others = data["others"].ToArray<RegionInfo>(item => new RegionInfo(item));
        }

        /// <summary>The corners of a polygon or a box in order, or the centre of a circle.</summary>
        public IReadOnlyList<Point> Points { get; internal set; }

        /// <summary>The radius of a circle, or 0 for any other shape.</summary>
        public double Radius { get; internal set; }

        /// <summary>The further shapes of a zone that has several.</summary>
        public IReadOnlyList<RegionInfo> Others { get; internal set; }
    }

    /// <summary>The arena that bodies move in.</summary>
    public sealed partial class SpaceInfo
    {
        internal SpaceInfo(Data data)
        {
            Low = Point.Read(data["bounds"][0]);
            High = Point.Read(data["bounds"][1]);
            Walls = data["walls"].ToArray(wall => new Wall(wall));
            Blocks = data["blocks"].ToArray(block => block.ToArray(Point.Read));
            Doors = data["doors"].ToArray<DoorInfo>(item => new DoorInfo(item));
            Zones = data["zones"].ToTable<ZoneInfo>(item => new ZoneInfo(item));
        }

        /// <summary>The lower left corner of the arena.</summary>
        public Point Low { get; internal set; }

        /// <summary>The upper right corner of the arena.</summary>
        public Point High { get; internal set; }

        /// <summary>The walls that always stand. The four sides of the bounds come last.</summary>
        public IReadOnlyList<Wall> Walls { get; internal set; }

        /// <summary>The corners of each of those walls that is <c>filled</c>.</summary>
        public IReadOnlyList<IReadOnlyList<Point>> Blocks { get; internal set; }

        /// <summary>The walls that have a <c>while</c>, whether they stand or not.</summary>
        public IReadOnlyList<DoorInfo> Doors { get; internal set; }

        /// <summary>The zones, by name.</summary>
        public IReadOnlyDictionary<string, ZoneInfo> Zones { get; internal set; }
    }

    /// <summary>One projectile or area of the game.</summary>
    public sealed partial class ObjectInfo
    {
        internal ObjectInfo(Data data)
        {
            Radius = data["radius"].Number;
            After = data["after"].Whole;
            Area = data["is"].Text == "area" ? new ShapeInfo(data) : null;
            Pickup = data["pickup"].IsTrue;
        }

        /// <summary>The radius of a projectile.</summary>
        public double Radius { get; internal set; }

        /// <summary>How many ticks an area waits before it acts.</summary>
        public long After { get; internal set; }

        /// <summary>The shape of an area, or null for a projectile.</summary>
        public ShapeInfo? Area { get; internal set; }

        /// <summary>Whether this is a pickup, which the first body to touch it takes.</summary>
        public bool Pickup { get; internal set; }
    }

    /// <summary>One phase of a match.</summary>
    public sealed partial class RoomPhaseInfo
    {
        internal RoomPhaseInfo(Data data)
        {
            Choose = data["choose"].ToArray<string>(item => item.Name);
            Frozen = data["frozen"].IsTrue;
            Closed = data["closed"].IsTrue;
            WaitsForReady = data["waits_for_ready"].IsTrue;
        }

        /// <summary>The kinds that a player may choose during the phase.</summary>
        public IReadOnlyList<string> Choose { get; internal set; }

        /// <summary>Whether walking and skills are stopped during the phase.</summary>
        public bool Frozen { get; internal set; }

        /// <summary>Whether new players are refused during the phase.</summary>
        public bool Closed { get; internal set; }

        /// <summary>Whether the phase's <c>until</c> reads <c>room.ready</c>.</summary>
        public bool WaitsForReady { get; internal set; }
    }

    /// <summary>
    /// What clients are told of a game. It holds no effects or conditions, because only the server runs those.
    /// </summary>
    public sealed partial class GameInfo
    {
        internal GameInfo(Data data)
        {
            Name = data["name"].Name;
            Version = data["version"].Text;
            TickRate = (int)data["tick_rate"].Whole;
            SendRate = (int?)data["send_rate"].WholeOrNull;
            Player = data["player"].Name;
            Channels = data["channels"].ToArray<string>(item => item.Name);
            Bindings = data["bindings"].ToTable<IReadOnlyList<string>>(item => item.ToArray<string>(inner => inner.Name));
            Kinds = data["kinds"].ToTable<KindInfo>(item => new KindInfo(item));
            Skills = data["skills"].ToTable<SkillInfo>(item => new SkillInfo(item));
            Controllers = data["controllers"].ToTable<IReadOnlyList<LayerInfo>>(item => item["layers"].ToArray<LayerInfo>(inner => new LayerInfo(inner)));
            Statuses = data["statuses"].ToTable<StatusInfo>(item => new StatusInfo(item));
            Teams = data["teams"].ToArray<string>(item => item.Name);
            Space = data["space"].IsNull ? null : new SpaceInfo(data["space"]);
            Objects = data["objects"].ToTable<ObjectInfo>(item => new ObjectInfo(item));
            Phases = data["phases"].ToTable<RoomPhaseInfo>(item => new RoomPhaseInfo(item));
            Seats = data["seats"].WholeOrNull;
            Messages = data["messages"].ToArray<string>(item => item.Name);
        }

        /// <summary>The game's name.</summary>
        public string Name { get; internal set; }

        /// <summary>The game's <c>version</c>, if its file states one.</summary>
        public string? Version { get; internal set; }

        /// <summary>The number of ticks in a second.</summary>
        public int TickRate { get; internal set; }

        /// <summary>
        /// How many times a second the server writes, if it ticks more often. Ticks then come in bursts.
        /// </summary>
        public int? SendRate { get; internal set; }

        /// <summary>The kind of actor that a player gets by default.</summary>
        public string Player { get; internal set; }

        /// <summary>The channels that skills can occupy.</summary>
        public IReadOnlyList<string> Channels { get; internal set; }

        /// <summary>The keys for each input, as a browser names them.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<string>> Bindings { get; internal set; }

        /// <summary>The kinds of actor, by name.</summary>
        public IReadOnlyDictionary<string, KindInfo> Kinds { get; internal set; }

        /// <summary>The skills, by id.</summary>
        public IReadOnlyDictionary<string, SkillInfo> Skills { get; internal set; }

        /// <summary>The layers of each controller asset.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<LayerInfo>> Controllers { get; internal set; }

        /// <summary>The statuses, by id.</summary>
        public IReadOnlyDictionary<string, StatusInfo> Statuses { get; internal set; }

        /// <summary>The names of the teams.</summary>
        public IReadOnlyList<string> Teams { get; internal set; }

        /// <summary>The arena, or null if the game has no space.</summary>
        public SpaceInfo? Space { get; internal set; }

        /// <summary>The projectiles, areas and pickups, by name.</summary>
        public IReadOnlyDictionary<string, ObjectInfo> Objects { get; internal set; }

        /// <summary>The phases of a match, by name, if the game has any.</summary>
        public IReadOnlyDictionary<string, RoomPhaseInfo> Phases { get; internal set; }

        /// <summary>How many players a room has seats for, if the game says.</summary>
        public long? Seats { get; internal set; }

        /// <summary>The names of the messages that players may send to the game's code.</summary>
        public IReadOnlyList<string> Messages { get; internal set; }
    }
}
