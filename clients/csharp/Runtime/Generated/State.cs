// Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
using System.Collections.Generic;

namespace Castline
{
    /// <summary>The running skill that occupies a channel.</summary>
    public sealed partial class Holder
    {
        internal Holder(Data data)
        {
            Skill = data["skill"].Name;
            State = data["state"].Name;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; internal set; }

        /// <summary>The state of the skill that is running.</summary>
        public string State { get; internal set; }
    }

    /// <summary>
    /// How far one use of a skill has got. The use ends as <c>idle</c>, or early as <c>interrupted</c>.
    /// </summary>
    public enum Phase
    {
        Idle,
        Requested,
        Windup,
        Active,
        Recovery,
        Interrupted,
    }

    internal static class PhaseReader
    {
        /// <summary>Reads a value. One that this version does not know is read as the first member.</summary>
        public static Phase Read(Data data) => data.Text switch
        {
            "requested" => Phase.Requested,
            "windup" => Phase.Windup,
            "active" => Phase.Active,
            "recovery" => Phase.Recovery,
            "idle" => Phase.Idle,
            "interrupted" => Phase.Interrupted,
            _ => default,
        };
    }

    /// <summary>A cooldown that is running.</summary>
    public readonly partial struct Cooldown
    {
        internal Cooldown(Data data) : this()
        {
            Started = data["started"].Whole;
            Ends = data["ends"].Whole;
        }

        /// <summary>The tick on which the cooldown began.</summary>
        public long Started { get; }

        /// <summary>The tick from which the skill can be used again.</summary>
        public long Ends { get; }
    }

    /// <summary>One skill of an actor.</summary>
    public sealed partial class SkillState
    {
        internal SkillState(Data data)
        {
            State = data["state"].Text;
            Phase = PhaseReader.Read(data["phase"]);
            Started = data["started"].WholeOrNull;
            Ends = data["ends"].WholeOrNull;
            Target = data["target"].Text;
            Cooldown = data["cooldown"].IsNull ? null : new Cooldown(data["cooldown"]);
            Blockers = data["blockers"].ToArray<string>(item => item.Name);
            Message = data["message"].Text;
            Waiting = data["waiting"].Text;
            ComboEnds = data["combo_ends"].WholeOrNull;
            Charges = (int?)data["charges"].WholeOrNull;
            Recharged = data["recharged"].WholeOrNull;
        }

        /// <summary>
        /// The state that is running or would run next. Other players are shown it only while it runs.
        /// </summary>
        public string? State { get; internal set; }

        /// <summary>The phase that the skill is in.</summary>
        public Phase Phase { get; internal set; }

        /// <summary>The tick on which the phase began, or null while the skill is idle.</summary>
        public long? Started { get; internal set; }

        /// <summary>The tick on which the phase will end, or null while the skill is idle or held.</summary>
        public long? Ends { get; internal set; }

        /// <summary>The actor that the running skill was used on.</summary>
        public string? Target { get; internal set; }

        /// <summary>The skill's cooldown, or null if none is running. Only the actor's owner is shown it.</summary>
        public Cooldown? Cooldown { get; internal set; }

        /// <summary>
        /// Which of <c>blocked</c>, <c>cooldown</c>, <c>cost</c>, <c>requires</c>, <c>range</c> and
        /// <c>line_of_sight</c> would refuse a use now. Only the actor's owner is shown it.
        /// </summary>
        public IReadOnlyList<string> Blockers { get; internal set; }

        /// <summary>
        /// The game's own words for the first blocker, if that is a condition with a <c>message</c>. Only the actor's
        /// owner is shown it.
        /// </summary>
        public string? Message { get; internal set; }

        /// <summary>
        /// How a request to use the skill is waiting, or null if none is. Only the actor's owner is shown it.
        /// </summary>
        public string? Waiting { get; internal set; }

        /// <summary>
        /// Between the steps of a combo, the last tick on which the next step can start. Only the actor's owner is
        /// shown it.
        /// </summary>
        public long? ComboEnds { get; internal set; }

        /// <summary>How many charges are left, if the skill has charges. Only the actor's owner is shown it.</summary>
        public int? Charges { get; internal set; }

        /// <summary>
        /// The tick on which the next charge comes back, or null if none is spent. Only the actor's owner is shown it.
        /// </summary>
        public long? Recharged { get; internal set; }
    }

    /// <summary>One animation controller of an actor.</summary>
    public sealed partial class ControllerState
    {
        internal ControllerState(Data data)
        {
            Uid = data["uid"].Whole;
            Asset = data["asset"].Text;
            Fps = data["fps"].Number;
            Speed = data["speed"].Number;
            Enabled = data["enabled"].IsTrue;
            Terminated = data["terminated"].IsTrue;
            SyncTime = data["sync_time"].Number;
            Layers = data["layers"].ToArray<ActiveClip>(item => new ActiveClip(item));
        }

        /// <summary>A number that identifies the controller within the room.</summary>
        public long Uid { get; internal set; }

        /// <summary>The controller asset that is connected, or null.</summary>
        public string? Asset { get; internal set; }

        /// <summary>How many times a second the controller updates. With 0 it updates on every tick.</summary>
        public double Fps { get; internal set; }

        /// <summary>How fast the controller's clock runs, where 1 is real time.</summary>
        public double Speed { get; internal set; }

        /// <summary>Whether the controller's clock is running.</summary>
        public bool Enabled { get; internal set; }

        /// <summary>Whether every layer has exited.</summary>
        public bool Terminated { get; internal set; }

        /// <summary>The room's time, in seconds, at which the controller last read its clock.</summary>
        public double SyncTime { get; internal set; }

        /// <summary>What each layer was playing at that time.</summary>
        public IReadOnlyList<ActiveClip> Layers { get; internal set; }
    }

    /// <summary>Data that a running script shows to clients, such as a prompt or a progress bar.</summary>
    public sealed partial class Cue
    {
        internal Cue(Data data)
        {
            Script = data["script"].Name;
            Uid = data["uid"].Whole;
            Data = data["data"];
        }

        /// <summary>The script's name.</summary>
        public string Script { get; internal set; }

        /// <summary>A number that identifies this run of the script.</summary>
        public long Uid { get; internal set; }

        /// <summary>What the script shows.</summary>
        public Data Data { get; internal set; }
    }

    /// <summary>Where a body or an object is, and how it is moving.</summary>
    public readonly partial struct BodyMotion
    {
        internal BodyMotion(Data data) : this()
        {
            X = data["x"].Number;
            Y = data["y"].Number;
            Vx = data["vx"].Number;
            Vy = data["vy"].Number;
            Facing = data["facing"].Number;
        }

        /// <summary>The position on the axis that points right.</summary>
        public double X { get; }

        /// <summary>The position on the axis that points up.</summary>
        public double Y { get; }

        /// <summary>The velocity along x, in units a second.</summary>
        public double Vx { get; }

        /// <summary>The velocity along y, in units a second.</summary>
        public double Vy { get; }

        /// <summary>The direction faced, in degrees anticlockwise from +x.</summary>
        public double Facing { get; }
    }

    /// <summary>One copy of a status, such as a burn or a shield, on an actor.</summary>
    public sealed partial class StatusState
    {
        internal StatusState(Data data)
        {
            Uid = data["uid"].Whole;
            Status = data["status"].Name;
            Source = data["source"].Text;
            Stacks = data["stacks"].Number;
            Strength = data["strength"].Number;
            Shield = data["shield"].Number;
            Started = data["started"].Whole;
            Ends = data["ends"].WholeOrNull;
        }

        /// <summary>A number that identifies this copy of the status.</summary>
        public long Uid { get; internal set; }

        /// <summary>The status's id in the game file.</summary>
        public string Status { get; internal set; }

        /// <summary>The actor that gave the status.</summary>
        public string? Source { get; internal set; }

        /// <summary>How many stacks the status has.</summary>
        public double Stacks { get; internal set; }

        /// <summary>The strength that the status was given with.</summary>
        public double Strength { get; internal set; }

        /// <summary>How much more damage the status will absorb.</summary>
        public double Shield { get; internal set; }

        /// <summary>The tick on which the status was last given or renewed.</summary>
        public long Started { get; internal set; }

        /// <summary>The tick on which the status runs out, or null if it has no time limit.</summary>
        public long? Ends { get; internal set; }
    }

    /// <summary>What everyone is shown of the player's seat that an actor is in.</summary>
    public sealed partial class SeatState
    {
        internal SeatState(Data data)
        {
            Ready = data["ready"].IsTrue;
            IsBot = data["is_bot"].IsTrue;
        }

        /// <summary>Whether the player has said <c>ready</c> during this phase.</summary>
        public bool Ready { get; internal set; }

        /// <summary>Whether a bot plays the actor, in place of a player.</summary>
        public bool IsBot { get; internal set; }
    }

    /// <summary>An actor at the end of one tick.</summary>
    public sealed partial class ActorState
    {
        internal ActorState(Data data)
        {
            Actor = data["actor"].Name;
            Kind = data["kind"].Name;
            Name = data["name"].Text;
            Target = data["target"].Text;
            Stats = data["stats"].ToTable<double>(item => item.Number);
            Actions = data["actions"].ToTable<bool>(item => item["pressed"].IsTrue);
            Channels = data["channels"].ToTable<Holder?>(item => item.IsNull ? null : new Holder(item));
            Skills = data["skills"].ToTable<SkillState>(item => new SkillState(item));
            Controllers = data["controllers"].ToTable<ControllerState>(item => new ControllerState(item));
            Cues = data["cues"].ToArray<Cue>(item => new Cue(item));
            Team = data["team"].Text;
            Body = data["body"].IsNull ? null : new BodyMotion(data["body"]);
            Statuses = data["statuses"].ToArray<StatusState>(item => new StatusState(item));
            Maxima = data["maxima"].ToTable<double>(item => item.Number);
            Seat = data["seat"].IsNull ? null : new SeatState(data["seat"]);
            Data = data["data"];
        }

        /// <summary>The actor's id.</summary>
        public string Actor { get; internal set; }

        /// <summary>The actor's kind in the game file.</summary>
        public string Kind { get; internal set; }

        /// <summary>The actor's display name. A player may have typed it, so escape it before showing it.</summary>
        public string? Name { get; internal set; }

        /// <summary>The actor's target.</summary>
        public string? Target { get; internal set; }

        /// <summary>The value of each stat. Only the owner is shown a private stat.</summary>
        public IReadOnlyDictionary<string, double> Stats { get; internal set; }

        /// <summary>Whether each input action is pressed.</summary>
        public IReadOnlyDictionary<string, bool> Actions { get; internal set; }

        /// <summary>The skill that occupies each channel, or null for a free channel.</summary>
        public IReadOnlyDictionary<string, Holder?> Channels { get; internal set; }

        /// <summary>The actor's skills, in the order of their slots.</summary>
        public IReadOnlyDictionary<string, SkillState> Skills { get; internal set; }

        /// <summary>The actor's animation controllers, by name.</summary>
        public IReadOnlyDictionary<string, ControllerState> Controllers { get; internal set; }

        /// <summary>What the actor's scripts show, in order of <c>uid</c>.</summary>
        public IReadOnlyList<Cue> Cues { get; internal set; }

        /// <summary>The actor's team.</summary>
        public string? Team { get; internal set; }

        /// <summary>Where the actor is, if its kind has a body.</summary>
        public BodyMotion? Body { get; internal set; }

        /// <summary>The statuses on the actor, in order of <c>uid</c>, if the game has any statuses.</summary>
        public IReadOnlyList<StatusState> Statuses { get; internal set; }

        /// <summary>The current maximum of each stat whose <c>max</c> is an expression.</summary>
        public IReadOnlyDictionary<string, double> Maxima { get; internal set; }

        /// <summary>Set for a player's actor, if the game has phases or bots in seats.</summary>
        public SeatState? Seat { get; internal set; }

        /// <summary>The <c>data</c> of the player's ticket or join, such as a skin.</summary>
        public Data Data { get; internal set; }
    }

    /// <summary>One actor as it stood at the end of a match.</summary>
    public sealed partial class ActorResult
    {
        internal ActorResult(Data data)
        {
            Actor = data["actor"].Name;
            Kind = data["kind"].Name;
            Name = data["name"].Text;
            Player = data["player"].Text;
            Team = data["team"].Text;
            Stats = data["stats"].ToTable<double>(item => item.Number);
        }

        /// <summary>The actor's id.</summary>
        public string Actor { get; internal set; }

        /// <summary>The actor's kind in the game file.</summary>
        public string Kind { get; internal set; }

        /// <summary>The actor's display name.</summary>
        public string? Name { get; internal set; }

        /// <summary>
        /// The id of the actor's player. Clients are sent null unless the game has <c>shows_player_ids</c>.
        /// </summary>
        public string? Player { get; internal set; }

        /// <summary>The actor's team.</summary>
        public string? Team { get; internal set; }

        /// <summary>The value of each stat. Clients are not sent private stats.</summary>
        public IReadOnlyDictionary<string, double> Stats { get; internal set; }
    }

    /// <summary>How a match ended.</summary>
    public sealed partial class MatchResult
    {
        internal MatchResult(Data data)
        {
            Tick = data["tick"].Whole;
            Outcome = data["outcome"].Text;
            Data = data["data"];
            Variables = data["variables"].ToTable<double>(item => item.Number);
            Actors = data["actors"].ToArray<ActorResult>(item => new ActorResult(item));
            Left = data["left"].ToArray<ActorResult>(item => new ActorResult(item));
        }

        /// <summary>The last tick of the match.</summary>
        public long Tick { get; internal set; }

        /// <summary>The game's word for how the match ended.</summary>
        public string? Outcome { get; internal set; }

        /// <summary>Whatever was given with the command or call that ended the match.</summary>
        public Data Data { get; internal set; }

        /// <summary>The final value of each room variable.</summary>
        public IReadOnlyDictionary<string, double> Variables { get; internal set; }

        /// <summary>Every actor in the room, whether or not it was in sight.</summary>
        public IReadOnlyList<ActorResult> Actors { get; internal set; }

        /// <summary>The players who left early, with their kept stats.</summary>
        public IReadOnlyList<ActorResult> Left { get; internal set; }
    }

    /// <summary>The region that a hit or an area covers.</summary>
    public sealed partial class ShapeInfo
    {
        internal ShapeInfo(Data data)
        {
            Shape = data["shape"].Name;
            Length = data["length"].Number;
            Offset = data["offset"].Number;
            Angle = data["angle"].NumberOrNull;
            Width = data["width"].NumberOrNull;
        }

        /// <summary>Which shape the region has.</summary>
        public string Shape { get; internal set; }

        /// <summary>The radius of a circle or a cone, or the length of a box or a ray.</summary>
        public double Length { get; internal set; }

        /// <summary>How far ahead of its origin the shape begins.</summary>
        public double Offset { get; internal set; }

        /// <summary>The full opening of a cone, in degrees.</summary>
        public double? Angle { get; internal set; }

        /// <summary>The full width of a box.</summary>
        public double? Width { get; internal set; }
    }

    /// <summary>A projectile or an area of effect.</summary>
    public partial struct WorldObject
    {
        internal WorldObject(Data data) : this()
        {
            Uid = data["uid"].Whole;
            Name = data["name"].Name;
            Source = data["source"].Text;
            Team = data["team"].Text;
            Motion = new BodyMotion(data);
            Started = data["started"].Whole;
            Ends = data["ends"].WholeOrNull;
            Region = data["region"].IsNull ? null : new ShapeInfo(data["region"]);
        }

        /// <summary>A number that identifies the object within the room.</summary>
        public long Uid { get; internal set; }

        /// <summary>
        /// The object's name under <c>projectiles</c>, <c>areas</c> or <c>pickups</c> in the game file.
        /// </summary>
        public string Name { get; internal set; }

        /// <summary>The actor that made the object.</summary>
        public string? Source { get; internal set; }

        /// <summary>The team of the actor that made the object.</summary>
        public string? Team { get; internal set; }

        /// <summary>Where a body or an object is, and how it is moving.</summary>
        public BodyMotion Motion { get; internal set; }

        /// <summary>The tick on which the object was made.</summary>
        public long Started { get; internal set; }

        /// <summary>The tick on which the object runs out, unless something stops it sooner.</summary>
        public long? Ends { get; internal set; }

        /// <summary>
        /// The region that an area covers, if expressions size it. It replaces the shape in the game's description.
        /// </summary>
        public ShapeInfo? Region { get; internal set; }
    }

    /// <summary>A door that is closed, or a wall that an effect has put up.</summary>
    public sealed partial class StandingWall
    {
        internal StandingWall(Data data)
        {
            Uid = data["uid"].Whole;
            Name = data["name"].Text;
            Segments = data["segments"].ToArray(wall => new Wall(wall));
            Filled = data["filled"].IsTrue;
            Team = data["team"].Text;
            Ends = data["ends"].WholeOrNull;
        }

        /// <summary>A number that identifies the wall within the room.</summary>
        public long Uid { get; internal set; }

        /// <summary>The wall's <c>name</c> in the game file.</summary>
        public string? Name { get; internal set; }

        /// <summary>The wall's straight pieces.</summary>
        public IReadOnlyList<Wall> Segments { get; internal set; }

        /// <summary>Whether the pieces are the outline of a solid block.</summary>
        public bool Filled { get; internal set; }

        /// <summary>The team of the actor that put the wall up.</summary>
        public string? Team { get; internal set; }

        /// <summary>The first tick on which the wall no longer stands, or null for a door.</summary>
        public long? Ends { get; internal set; }
    }

    /// <summary>The state that belongs to the room and to no actor.</summary>
    internal sealed partial class RoomState
    {
        internal RoomState(Data data)
        {
            Variables = data["variables"].ToTable<double>(item => item.Number);
            Cues = data["cues"].ToArray<Cue>(item => new Cue(item));
            Result = data["result"].IsNull ? null : new MatchResult(data["result"]);
            Phase = data["phase"].Text;
            Ends = data["ends"].WholeOrNull;
            Objects = data["objects"].ToArray<WorldObject>(item => new WorldObject(item));
            Walls = data["walls"].ToArray<StandingWall>(item => new StandingWall(item));
        }

        /// <summary>The value of each room variable, such as a score.</summary>
        public IReadOnlyDictionary<string, double> Variables { get; internal set; }

        /// <summary>What the room's own scripts show, in order of <c>uid</c>.</summary>
        public IReadOnlyList<Cue> Cues { get; internal set; }

        /// <summary>How the match ended, or null until it has.</summary>
        public MatchResult? Result { get; internal set; }

        /// <summary>The phase that the match is in, if the game has phases.</summary>
        public string? Phase { get; internal set; }

        /// <summary>The tick on which the phase runs out, if it has a <c>for</c>.</summary>
        public long? Ends { get; internal set; }

        /// <summary>The projectiles and areas, in order of <c>uid</c>, if the game has space.</summary>
        public IReadOnlyList<WorldObject> Objects { get; internal set; }

        /// <summary>
        /// The closed doors and the walls that effects have put up, in order of <c>uid</c>, if there are any.
        /// </summary>
        public IReadOnlyList<StandingWall> Walls { get; internal set; }
    }

    /// <summary>What one layer of an animation controller is playing. Times are in seconds.</summary>
    public partial struct ActiveClip
    {
        internal ActiveClip(Data data) : this()
        {
            ActionClip = data["actionclip"].Text;
            PlaybackTime = data["playback_time"].Number;
            Previous = data["previous"].Text;
            PreviousTime = data["previous_time"].Number;
            Transition = data["transition"].Text;
            TransitionSource = data["transition_source"].Text;
            TransitionDuration = data["transition_duration"].Number;
            BlendTime = data["blend_time"].Number;
            Blend = data["blend"].Number;
            PlaybackSpeed = data["playback_speed"].NumberOrNull ?? 1;
            PreviousSpeed = data["previous_speed"].NumberOrNull ?? 1;
            Layer = data["layer"].Name;
            SentWeight = data["weight"].NumberOrNull;
            Weights = data["weights"].IsNull ? null : data["weights"].ToTable<double>(item => item.Number);
            PreviousWeights = data["previous_weights"].IsNull ? null : data["previous_weights"].ToTable<double>(item => item.Number);
        }

        /// <summary>The clip that is playing, or null once the layer has exited.</summary>
        public string? ActionClip { get; internal set; }

        /// <summary>The position in the clip. It wraps if the clip loops, and otherwise stops at the end.</summary>
        public double PlaybackTime { get; internal set; }

        /// <summary>The clip before this one, which plays on for as long as the blend lasts.</summary>
        public string? Previous { get; internal set; }

        /// <summary>The position in the previous clip.</summary>
        public double PreviousTime { get; internal set; }

        /// <summary>The name of the transition that is blending, or null if no transition began the blend.</summary>
        public string? Transition { get; internal set; }

        /// <summary>The <c>from</c> of the transition that is blending.</summary>
        public string? TransitionSource { get; internal set; }

        /// <summary>The length of the blend, or 0 outside a blend.</summary>
        public double TransitionDuration { get; internal set; }

        /// <summary>How long the blend has run, or 0 outside a blend.</summary>
        public double BlendTime { get; internal set; }

        /// <summary>The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend.</summary>
        public double Blend { get; internal set; }

        /// <summary>The factor by which the clip's own speed is multiplied. The default is 1.</summary>
        public double PlaybackSpeed { get; internal set; }

        /// <summary>The factor by which the previous clip's own speed is multiplied. The default is 1.</summary>
        public double PreviousSpeed { get; internal set; }

        /// <summary>The layer's name.</summary>
        public string Layer { get; internal set; }

        /// <summary>The layer's weight.</summary>
        public double Weight { get; internal set; }

        /// <summary>The layer's weight, if that is an expression.</summary>
        internal double? SentWeight { get; set; }

        /// <summary>The share of the clip that has played, which is what Unity's Animator takes.</summary>
        public double Progress { get; internal set; }

        /// <summary>The share of the previous clip that has played.</summary>
        public double PreviousProgress { get; internal set; }

        /// <summary>The weight of each motion that is playing, if the clip is a blend tree.</summary>
        public IReadOnlyDictionary<string, double>? Weights { get; internal set; }

        /// <summary>The weights of the previous clip's motions, while it blends out.</summary>
        public IReadOnlyDictionary<string, double>? PreviousWeights { get; internal set; }
    }
}
