// Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
using System.Collections.Generic;

namespace Castline
{
    public abstract partial class GameEvent
    {
        /// <summary>
        /// Returns null for an event, or a value of an enumerated field, that this version does not know.
        /// </summary>
        internal static GameEvent? Read(long tick, Data data) => data["event"].Text switch
        {
            "spawn" => new SpawnEvent(tick, data),
            "despawn" => new DespawnEvent(tick, data),
            "action" => new ActionEvent(tick, data),
            "phase"
                when data["phase"].Value is "requested" or "windup" or "active" or "recovery" or "idle" or "interrupted"
                => new PhaseEvent(tick, data),
            "channel" => new ChannelEvent(tick, data),
            "stat" => new StatEvent(tick, data),
            "target" => new TargetEvent(tick, data),
            "skill"
                when data["change"].Value is "added" or "removing"
                => new SkillEvent(tick, data),
            "clip" => new ClipEvent(tick, data),
            "mix" => new MixEvent(tick, data),
            "clip_event" => new ClipMarkEvent(tick, data),
            "controller" => new ControllerEvent(tick, data),
            "request"
                when data["outcome"].Value is "queued" or "buffered" or "refused"
                && data["waiting"].Value is "queued" or "buffered" or null
                => new RequestEvent(tick, data),
            "cooldown" => new CooldownEvent(tick, data),
            "cooldown_kept" => new CooldownKeptEvent(tick, data),
            "combo" => new ComboEvent(tick, data),
            "blockers" => new BlockersEvent(tick, data),
            "charges" => new ChargesEvent(tick, data),
            "motion" => new MotionEvent(tick, data),
            "hit"
                when data["outcome"].Value is "landed" or "cancelled"
                => new HitEvent(tick, data),
            "chain" => new ChainEvent(tick, data),
            "effect" => new EffectEvent(tick, data),
            "status"
                when data["change"].Value is "applied" or "changed" or "ended" or "resisted"
                => new StatusEvent(tick, data),
            "object"
                when data["change"].Value is "made" or "changed" or "ended"
                => new ObjectEvent(tick, data),
            "wall"
                when data["change"].Value is "up" or "down"
                => new WallEvent(tick, data),
            "death" => new DeathEvent(tick, data),
            "revive" => new ReviveEvent(tick, data),
            "respawn" => new RespawnEvent(tick, data),
            "rename" => new RenameEvent(tick, data),
            "cue" => new CueEvent(tick, data),
            "custom" => new CustomEvent(tick, data),
            "variable" => new VariableEvent(tick, data),
            "room_phase" => new RoomPhaseEvent(tick, data),
            "seat" => new SeatEvent(tick, data),
            "result" => new ResultEvent(tick, data),
            _ => null,
        };
    }

    /// <summary>
    /// An actor has appeared. <c>clip</c> and <c>motion</c> events follow, but none for its starting stats.
    /// </summary>
    public sealed partial class SpawnEvent : GameEvent
    {
        internal SpawnEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Kind = data["kind"].Name;
            Name = data["name"].Text;
            Team = data["team"].Text;
            BySight = data["by_sight"].IsTrue;
            Was = data["was"].Text;
        }

        /// <summary>The actor's kind in the game file.</summary>
        public string Kind { get; }

        /// <summary>The actor's display name.</summary>
        public string? Name { get; }

        /// <summary>The actor's team.</summary>
        public string? Team { get; }

        /// <summary>Whether the actor only came into this client's sight.</summary>
        public bool BySight { get; }

        /// <summary>
        /// The actor's earlier kind, if it was in the room already and has changed kind. Its state is replaced.
        /// </summary>
        public string? Was { get; }
    }

    /// <summary>An actor has gone.</summary>
    public sealed partial class DespawnEvent : GameEvent
    {
        internal DespawnEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            BySight = data["by_sight"].IsTrue;
        }

        /// <summary>Whether the actor only left this client's sight.</summary>
        public bool BySight { get; }
    }

    /// <summary>
    /// An input action was pressed or released. The server sends nothing while the action stays held.
    /// </summary>
    public sealed partial class ActionEvent : GameEvent
    {
        internal ActionEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Action = data["action"].Name;
            Triggered = data["triggered"].IsTrue;
            Pressed = data["pressed"].IsTrue;
            Released = data["released"].IsTrue;
            Valid = data["valid"].IsTrue;
        }

        /// <summary>The action's name.</summary>
        public string Action { get; }

        /// <summary>Whether a new press began on this tick.</summary>
        public bool Triggered { get; }

        /// <summary>Whether the action is held down and valid.</summary>
        public bool Pressed { get; }

        /// <summary>Whether the action was let go, or became invalid while it was held.</summary>
        public bool Released { get; }

        /// <summary>Whether the actor's stats allow the action.</summary>
        public bool Valid { get; }
    }

    /// <summary>A skill has entered a phase.</summary>
    public sealed partial class PhaseEvent : GameEvent
    {
        internal PhaseEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            State = data["state"].Name;
            Phase = PhaseReader.Read(data["phase"]);
            Target = data["target"].Text;
            Ends = data["ends"].WholeOrNull;
            Reason = data["reason"].Text;
            Region = data["region"].IsNull ? null : new ShapeInfo(data["region"]);
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>The state of the skill that is running.</summary>
        public string State { get; }

        /// <summary>The phase that was entered.</summary>
        public Phase Phase { get; }

        /// <summary>The actor that the skill was used on.</summary>
        public string? Target { get; }

        /// <summary>The tick on which the phase will end. It is null for a hold, and once the use is over.</summary>
        public long? Ends { get; }

        /// <summary>Why the skill was interrupted.</summary>
        public string? Reason { get; }

        /// <summary>
        /// The region of the state's <c>hit</c> as a windup or an active phase begins, if expressions size it. It
        /// replaces the shape in the game's description.
        /// </summary>
        public ShapeInfo? Region { get; }
    }

    /// <summary>A skill has taken a channel, or the channel has become free.</summary>
    public sealed partial class ChannelEvent : GameEvent
    {
        internal ChannelEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Channel = data["channel"].Name;
            Holder = data["holder"].IsNull ? null : new Holder(data["holder"]);
        }

        /// <summary>The channel's name.</summary>
        public string Channel { get; }

        /// <summary>The skill that occupies the channel, or null if it is free.</summary>
        public Holder? Holder { get; }
    }

    /// <summary>A stat ended the tick with a new value or maximum. Only the owner is told of a private stat.</summary>
    public sealed partial class StatEvent : GameEvent
    {
        internal StatEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Stat = data["stat"].Name;
            Value = data["value"].Number;
            Max = data["max"].NumberOrNull;
        }

        /// <summary>The stat's name.</summary>
        public string Stat { get; }

        /// <summary>The stat's value.</summary>
        public double Value { get; }

        /// <summary>The stat's maximum, if its <c>max</c> is an expression.</summary>
        public double? Max { get; }
    }

    /// <summary>The actor's target has changed.</summary>
    public sealed partial class TargetEvent : GameEvent
    {
        internal TargetEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Target = data["target"].Text;
        }

        /// <summary>The new target, or null for none.</summary>
        public string? Target { get; }
    }

    /// <summary>The actor has gained a skill, or is about to lose one.</summary>
    public sealed partial class SkillEvent : GameEvent
    {
        internal SkillEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            Change = data["change"].Name;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>Whether the skill is coming or going.</summary>
        public string Change { get; }
    }

    /// <summary>A layer of an animation controller has entered a clip.</summary>
    public sealed partial class ClipEvent : GameEvent
    {
        internal ClipEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Controller = data["controller"].Name;
            Clip = new ActiveClip(data);
        }

        /// <summary>The controller's name.</summary>
        public string Controller { get; }

        /// <summary>What one layer of an animation controller is playing. Times are in seconds.</summary>
        public ActiveClip Clip { get; }
    }

    /// <summary>A clip plays on with a new speed, layer weight or blend tree weights.</summary>
    public sealed partial class MixEvent : GameEvent
    {
        internal MixEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Controller = data["controller"].Name;
            Layer = data["layer"].Name;
            PlaybackSpeed = data["playback_speed"].Number;
            Weight = data["weight"].NumberOrNull;
            Weights = data["weights"].IsNull ? null : data["weights"].ToTable<double>(item => item.Number);
        }

        /// <summary>The controller's name.</summary>
        public string Controller { get; }

        /// <summary>The layer's name.</summary>
        public string Layer { get; }

        /// <summary>The factor by which the clip's own speed is multiplied.</summary>
        public double PlaybackSpeed { get; }

        /// <summary>The layer's weight, if that is an expression.</summary>
        public double? Weight { get; }

        /// <summary>The weight of each motion that is playing, if the clip is a blend tree.</summary>
        public IReadOnlyDictionary<string, double>? Weights { get; }
    }

    /// <summary>A clip has played past one of its named moments, such as a footstep.</summary>
    public sealed partial class ClipMarkEvent : GameEvent
    {
        internal ClipMarkEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Controller = data["controller"].Name;
            Layer = data["layer"].Name;
            Clip = data["clip"].Name;
            Name = data["name"].Name;
            Value = data["value"].Text;
        }

        /// <summary>The controller's name.</summary>
        public string Controller { get; }

        /// <summary>The layer's name.</summary>
        public string Layer { get; }

        /// <summary>The clip's name.</summary>
        public string Clip { get; }

        /// <summary>The name of the moment.</summary>
        public string Name { get; }

        /// <summary>The value that the game file gives the moment.</summary>
        public string? Value { get; }
    }

    /// <summary>A command has connected, configured or updated an animation controller.</summary>
    public sealed partial class ControllerEvent : GameEvent
    {
        internal ControllerEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Controller = data["controller"].Name;
            Asset = data["asset"].Text;
            Fps = data["fps"].Number;
            Speed = data["speed"].Number;
            Enabled = data["enabled"].IsTrue;
        }

        /// <summary>The controller's name.</summary>
        public string Controller { get; }

        /// <summary>The controller asset that is connected, or null.</summary>
        public string? Asset { get; }

        /// <summary>How many times a second the controller updates. With 0 it updates on every tick.</summary>
        public double Fps { get; }

        /// <summary>How fast the controller's clock runs, where 1 is real time.</summary>
        public double Speed { get; }

        /// <summary>Whether the controller's clock is running.</summary>
        public bool Enabled { get; }
    }

    /// <summary>A request to use a skill could not start at once, and is waiting or was refused.</summary>
    public sealed partial class RequestEvent : GameEvent
    {
        internal RequestEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            Outcome = data["outcome"].Name;
            Reason = data["reason"].Text;
            Waiting = data["waiting"].Text;
            Cause = data["cause"].Text;
            Message = data["message"].Text;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>What became of the request.</summary>
        public string Outcome { get; }

        /// <summary>Why the request was refused.</summary>
        public string? Reason { get; }

        /// <summary>How a request for this skill is waiting after this event, or null if none is.</summary>
        public string? Waiting { get; }

        /// <summary>The stat or channel behind the refusal.</summary>
        public string? Cause { get; }

        /// <summary>The <c>message</c> of the condition that refused the request.</summary>
        public string? Message { get; }
    }

    /// <summary>
    /// A skill's cooldown has begun. When a respawn resets a cooldown, <c>ends</c> is the current tick.
    /// </summary>
    public sealed partial class CooldownEvent : GameEvent
    {
        internal CooldownEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            Ends = data["ends"].Whole;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>The tick from which the skill can be used again.</summary>
        public long Ends { get; }
    }

    /// <summary>A skill was added while an earlier cooldown of that skill was still running.</summary>
    public sealed partial class CooldownKeptEvent : GameEvent
    {
        internal CooldownKeptEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            Started = data["started"].Whole;
            Ends = data["ends"].Whole;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>The tick on which the cooldown began.</summary>
        public long Started { get; }

        /// <summary>The tick from which the skill can be used again.</summary>
        public long Ends { get; }
    }

    /// <summary>A combo has moved on to its next step, or was reset to its first.</summary>
    public sealed partial class ComboEvent : GameEvent
    {
        internal ComboEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            State = data["state"].Name;
            Ends = data["ends"].WholeOrNull;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>The state that the next use of the skill will run.</summary>
        public string State { get; }

        /// <summary>The last tick on which that state can start, or null after a reset.</summary>
        public long? Ends { get; }
    }

    /// <summary>The reasons why a skill cannot be used have changed.</summary>
    public sealed partial class BlockersEvent : GameEvent
    {
        internal BlockersEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            Blockers = data["blockers"].ToArray<string>(item => item.Name);
            Message = data["message"].Text;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>
        /// Which of <c>blocked</c>, <c>cooldown</c>, <c>cost</c>, <c>requires</c>, <c>range</c> and
        /// <c>line_of_sight</c> would refuse a use now.
        /// </summary>
        public IReadOnlyList<string> Blockers { get; }

        /// <summary>The game's own words for the first blocker, if that is a condition with a <c>message</c>.</summary>
        public string? Message { get; }
    }

    /// <summary>The number of a skill's charges has changed.</summary>
    public sealed partial class ChargesEvent : GameEvent
    {
        internal ChargesEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Skill = data["skill"].Name;
            Charges = (int)data["charges"].Whole;
            Recharged = data["recharged"].WholeOrNull;
        }

        /// <summary>The skill's id.</summary>
        public string Skill { get; }

        /// <summary>How many charges are left.</summary>
        public int Charges { get; }

        /// <summary>The tick on which the next charge comes back, or null if none is spent.</summary>
        public long? Recharged { get; }
    }

    /// <summary>
    /// A body's velocity or facing has changed, or the body was placed. It moves straight on until its next event.
    /// </summary>
    public sealed partial class MotionEvent : GameEvent
    {
        internal MotionEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Motion = new BodyMotion(data);
            Placed = data["placed"].IsTrue;
        }

        /// <summary>Where a body or an object is, and how it is moving.</summary>
        public BodyMotion Motion { get; }

        /// <summary>Whether the body jumped to this position, and so must not be interpolated there.</summary>
        public bool Placed { get; }
    }

    /// <summary>A hit has reached the actor, who is its victim.</summary>
    public sealed partial class HitEvent : GameEvent
    {
        internal HitEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Source = data["source"].Text;
            Skill = data["skill"].Text;
            Outcome = data["outcome"].Name;
        }

        /// <summary>The actor that made the hit.</summary>
        public string? Source { get; }

        /// <summary>The skill that the hit came from.</summary>
        public string? Skill { get; }

        /// <summary>Whether the hit took effect.</summary>
        public string Outcome { get; }
    }

    /// <summary>
    /// A hit has jumped from the actor to another, as chain lightning does. That other actor's <c>hit</c> event
    /// follows.
    /// </summary>
    public sealed partial class ChainEvent : GameEvent
    {
        internal ChainEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Target = data["target"].Text;
            Source = data["source"].Text;
            Skill = data["skill"].Text;
        }

        /// <summary>The actor that the hit jumps to.</summary>
        public string? Target { get; }

        /// <summary>The actor that made the hit.</summary>
        public string? Source { get; }

        /// <summary>The skill that the hit came from.</summary>
        public string? Skill { get; }
    }

    /// <summary>
    /// An effect has changed a stat that is marked <c>announce</c>. Only the owner is told of a private stat.
    /// </summary>
    public sealed partial class EffectEvent : GameEvent
    {
        internal EffectEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Source = data["source"].Text;
            Skill = data["skill"].Text;
            Status = data["status"].Text;
            Stat = data["stat"].Name;
            Amount = data["amount"].Number;
            Absorbed = data["absorbed"].Number;
            Tags = data["tags"].ToArray<string>(item => item.Name);
        }

        /// <summary>The actor that is credited with the effect.</summary>
        public string? Source { get; }

        /// <summary>The skill that the effect came from.</summary>
        public string? Skill { get; }

        /// <summary>The status that the effect came from.</summary>
        public string? Status { get; }

        /// <summary>The stat that was changed.</summary>
        public string Stat { get; }

        /// <summary>How much the stat really changed. Damage is negative.</summary>
        public double Amount { get; }

        /// <summary>How much damage shields absorbed.</summary>
        public double Absorbed { get; }

        /// <summary>The effect's tags.</summary>
        public IReadOnlyList<string> Tags { get; }
    }

    /// <summary>
    /// A status on the actor was applied, changed, ended or resisted. Only <c>applied</c> and <c>changed</c> carry its
    /// state.
    /// </summary>
    public sealed partial class StatusEvent : GameEvent
    {
        internal StatusEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Change = data["change"].Name;
            Uid = data["uid"].WholeOrNull;
            Status = data["status"].Name;
            Source = data["source"].Text;
            State = data["stacks"].IsNull ? null : new StatusState(data);
        }

        /// <summary>What happened to the status.</summary>
        public string Change { get; }

        /// <summary>A number that identifies this copy of the status.</summary>
        public long? Uid { get; }

        /// <summary>The status's id in the game file.</summary>
        public string Status { get; }

        /// <summary>The actor that gave the status.</summary>
        public string? Source { get; }

        /// <summary>The status as it stands, or null if it has ended or was resisted.</summary>
        public StatusState? State { get; }
    }

    /// <summary>
    /// A projectile, area or pickup was made, changed or ended. If it left sight, only <c>uid</c> and <c>name</c> are
    /// sent.
    /// </summary>
    public sealed partial class ObjectEvent : GameEvent
    {
        internal ObjectEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Change = data["change"].Name;
            Object = new WorldObject(data);
            BySight = data["by_sight"].IsTrue;
        }

        /// <summary>What happened to the object.</summary>
        public string Change { get; }

        /// <summary>A projectile or an area of effect.</summary>
        public WorldObject Object { get; }

        /// <summary>Whether the object only came into this client's sight or left it.</summary>
        public bool BySight { get; }
    }

    /// <summary>A door has closed or opened, or a wall that an effect makes has gone up or come down.</summary>
    public sealed partial class WallEvent : GameEvent
    {
        internal WallEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Change = data["change"].Name;
            Wall = new StandingWall(data);
            BySight = data["by_sight"].IsTrue;
        }

        /// <summary>Whether the wall now stands.</summary>
        public string Change { get; }

        /// <summary>A door that is closed, or a wall that an effect has put up.</summary>
        public StandingWall Wall { get; }

        /// <summary>Whether the wall only came into this client's sight or left it.</summary>
        public bool BySight { get; }
    }

    /// <summary>The actor has died by its kind's <c>dies_when</c>.</summary>
    public sealed partial class DeathEvent : GameEvent
    {
        internal DeathEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Source = data["source"].Text;
            Skill = data["skill"].Text;
        }

        /// <summary>The actor that is credited with the kill.</summary>
        public string? Source { get; }

        /// <summary>The skill that the killer used.</summary>
        public string? Skill { get; }
    }

    /// <summary>An effect has revived the dead actor. Unlike a respawn, this resets nothing.</summary>
    public sealed partial class ReviveEvent : GameEvent
    {
        internal ReviveEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Source = data["source"].Text;
            Skill = data["skill"].Text;
        }

        /// <summary>The actor that revived it.</summary>
        public string? Source { get; }

        /// <summary>The skill that revived it.</summary>
        public string? Skill { get; }
    }

    /// <summary>The actor has started afresh, with the same id.</summary>
    public sealed partial class RespawnEvent : GameEvent
    {
        internal RespawnEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
        }
    }

    /// <summary>The actor has a new display name.</summary>
    public sealed partial class RenameEvent : GameEvent
    {
        internal RenameEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Name = data["name"].Name;
        }

        /// <summary>The new name. A player may have typed it, so escape it before showing it.</summary>
        public string Name { get; }
    }

    /// <summary>A script has changed what it shows. If <c>data</c> is null, the cue is gone.</summary>
    public sealed partial class CueEvent : GameEvent
    {
        internal CueEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Cue = new Cue(data);
        }

        /// <summary>Data that a running script shows to clients, such as a prompt or a progress bar.</summary>
        public Cue Cue { get; }
    }

    /// <summary>The game's code or an <c>emit</c> effect has sent an event of the game's own.</summary>
    public sealed partial class CustomEvent : GameEvent
    {
        internal CustomEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Name = data["name"].Name;
            Data = data["data"];
            Source = data["source"].Text;
            Skill = data["skill"].Text;
        }

        /// <summary>The name that the game gave the event.</summary>
        public string Name { get; }

        /// <summary>Whatever the game sent with the event.</summary>
        public Data Data { get; }

        /// <summary>The actor behind the <c>emit</c> effect.</summary>
        public string? Source { get; }

        /// <summary>The skill behind the <c>emit</c> effect.</summary>
        public string? Skill { get; }
    }

    /// <summary>A room variable ended the tick with a new value.</summary>
    public sealed partial class VariableEvent : GameEvent
    {
        internal VariableEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Variable = data["variable"].Name;
            Value = data["value"].Number;
        }

        /// <summary>The variable's name.</summary>
        public string Variable { get; }

        /// <summary>The variable's value.</summary>
        public double Value { get; }
    }

    /// <summary>The match has entered a phase.</summary>
    public sealed partial class RoomPhaseEvent : GameEvent
    {
        internal RoomPhaseEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Phase = data["phase"].Name;
            Ends = data["ends"].WholeOrNull;
        }

        /// <summary>The phase's name under <c>room.phases</c>.</summary>
        public string Phase { get; }

        /// <summary>The tick on which the phase runs out, if it has a <c>for</c>.</summary>
        public long? Ends { get; }
    }

    /// <summary>
    /// The actor's player is ready or no longer ready, or the actor has passed between a player and a bot.
    /// </summary>
    public sealed partial class SeatEvent : GameEvent
    {
        internal SeatEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Seat = new SeatState(data);
        }

        /// <summary>What everyone is shown of the player's seat that an actor is in.</summary>
        public SeatState Seat { get; }
    }

    /// <summary>The match has ended. This is the room's last event.</summary>
    public sealed partial class ResultEvent : GameEvent
    {
        internal ResultEvent(long tick, Data data) : base(tick, data["actor"].Text)
        {
            Result = new MatchResult(data);
        }

        /// <summary>How a match ended.</summary>
        public MatchResult Result { get; }
    }
}
