// Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
/** The shapes of the shown state, the game's description and the events. */

import type { NameOf, Names } from "../types.ts";

type Table<Key extends string, Value> = { [key in Key]?: Value };

/** One input action of an actor. */
export interface ActionState {
  /** Whether the action is held down and valid. */
  pressed: boolean;
}

/** The running skill that occupies a channel. */
export interface Holder<N extends Names = Names> {
  /** The skill's id. */
  skill: N["skill"];
  /** The state of the skill that is running. */
  state: NameOf<N, "state">;
}

/** How far one use of a skill has got. The use ends as `idle`, or early as `interrupted`. */
export type Phase = "requested" | "windup" | "active" | "recovery" | "idle" | "interrupted";

/** A cooldown that is running. */
export interface Cooldown {
  /** The tick on which the cooldown began. */
  started: number;
  /** The tick from which the skill can be used again. */
  ends: number;
}

/** One skill of an actor. */
export interface SkillState<N extends Names = Names> {
  /** The state that is running or would run next. Other players are shown it only while it runs. */
  state?: NameOf<N, "state">;
  /** The phase that the skill is in. */
  phase: Phase;
  /** The tick on which the phase began, or null while the skill is idle. */
  started: number | null;
  /** The tick on which the phase will end, or null while the skill is idle or held. */
  ends: number | null;
  /** The actor that the running skill was used on. */
  target: string | null;
  /** The skill's cooldown, or null if none is running. Only the actor's owner is shown it. */
  cooldown?: Cooldown | null;
  /**
   * Which of `blocked`, `cooldown`, `cost`, `requires`, `range` and `line_of_sight` would refuse a use now. Only the
   * actor's owner is shown it.
   */
  blockers?: string[];
  /**
   * The game's own words for the first blocker, if that is a condition with a `message`. Only the actor's owner is
   * shown it.
   */
  message?: string;
  /** How a request to use the skill is waiting, or null if none is. Only the actor's owner is shown it. */
  waiting?: "queued" | "buffered" | null;
  /**
   * Between the steps of a combo, the last tick on which the next step can start. Only the actor's owner is shown it.
   */
  combo_ends?: number;
  /** How many charges are left, if the skill has charges. Only the actor's owner is shown it. */
  charges?: number;
  /** The tick on which the next charge comes back, or null if none is spent. Only the actor's owner is shown it. */
  recharged?: number | null;
}

/** One layer of an animation controller, with what the layer is playing. */
export interface LayerState<N extends Names = Names> {
  /** The clip that is playing, or null once the layer has exited. */
  actionclip: NameOf<N, "clip"> | null;
  /** The position in the clip. It wraps if the clip loops, and otherwise stops at the end. */
  playback_time: number;
  /** The clip before this one, which plays on for as long as the blend lasts. */
  previous: NameOf<N, "clip"> | null;
  /** The position in the previous clip. */
  previous_time: number;
  /** The name of the transition that is blending, or null if no transition began the blend. */
  transition: string | null;
  /** The `from` of the transition that is blending. */
  transition_source: string | null;
  /** The length of the blend, or 0 outside a blend. */
  transition_duration: number;
  /** How long the blend has run, or 0 outside a blend. */
  blend_time: number;
  /** The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend. */
  blend: number;
  /** The factor by which the clip's own speed is multiplied. The default is 1. */
  playback_speed?: number;
  /** The factor by which the previous clip's own speed is multiplied. The default is 1. */
  previous_speed?: number;
  /** The layer's weight. */
  weight: number;
  /** The weight of each motion that is playing, if the clip is a blend tree. */
  weights?: Record<string, number>;
  /** The weights of the previous clip's motions, while it blends out. */
  previous_weights?: Record<string, number>;
  /** The layer's name. */
  layer: NameOf<N, "layer">;
}

/** One animation controller of an actor. */
export interface ControllerState<N extends Names = Names> {
  /** A number that identifies the controller within the room. */
  uid: number;
  /** The controller asset that is connected, or null. */
  asset: string | null;
  /** How many times a second the controller updates. With 0 it updates on every tick. */
  fps: number;
  /** How fast the controller's clock runs, where 1 is real time. */
  speed: number;
  /** Whether the controller's clock is running. */
  enabled: boolean;
  /** Whether every layer has exited. */
  terminated: boolean;
  /** The room's time, in seconds, at which the controller last read its clock. */
  sync_time: number;
  /** What each layer was playing at that time. */
  layers: LayerState<N>[];
}

/** Data that a running script shows to clients, such as a prompt or a progress bar. */
export interface Cue {
  /** The script's name. */
  script: string;
  /** A number that identifies this run of the script. */
  uid: number;
  /** What the script shows. */
  data: unknown;
}

/** Where a body or an object is, and how it is moving. */
export interface Motion {
  /** The position on the axis that points right. */
  x: number;
  /** The position on the axis that points up. */
  y: number;
  /** The velocity along x, in units a second. */
  vx: number;
  /** The velocity along y, in units a second. */
  vy: number;
  /** The direction faced, in degrees anticlockwise from +x. */
  facing: number;
}

/** One copy of a status, such as a burn or a shield, on an actor. */
export interface Status<N extends Names = Names> {
  /** A number that identifies this copy of the status. */
  uid: number;
  /** The status's id in the game file. */
  status: N["status"];
  /** The actor that gave the status. */
  source: string | null;
  /** How many stacks the status has. */
  stacks: number;
  /** The strength that the status was given with. */
  strength: number;
  /** How much more damage the status will absorb. */
  shield: number;
  /** The tick on which the status was last given or renewed. */
  started: number;
  /** The tick on which the status runs out, or null if it has no time limit. */
  ends: number | null;
}

/** What everyone is shown of the player's seat that an actor is in. */
export interface SeatState {
  /** Whether the player has said `ready` during this phase. */
  ready: boolean;
  /** Whether a bot plays the actor, in place of a player. */
  is_bot: boolean;
}

/** An actor at the end of one tick. */
export interface ActorState<N extends Names = Names> {
  /** The actor's id. */
  actor: string;
  /** The actor's kind in the game file. */
  kind: N["kind"];
  /** The actor's display name. A player may have typed it, so escape it before showing it. */
  name?: string;
  /** The actor's target. */
  target: string | null;
  /** The value of each stat. Only the owner is shown a private stat. */
  stats: Table<N["stat"], number>;
  /** Whether each input action is pressed. */
  actions: Table<N["action"], ActionState>;
  /** The skill that occupies each channel, or null for a free channel. */
  channels: Record<string, Holder<N> | null>;
  /** The actor's skills, in the order of their slots. */
  skills: Table<N["skill"], SkillState<N>>;
  /** The actor's animation controllers, by name. */
  controllers: Record<string, ControllerState<N>>;
  /** What the actor's scripts show, in order of `uid`. */
  cues: Cue[];
  /** The actor's team. */
  team?: NameOf<N, "team">;
  /** Where the actor is, if its kind has a body. */
  body?: Motion;
  /** The statuses on the actor, in order of `uid`, if the game has any statuses. */
  statuses?: Status<N>[];
  /** The current maximum of each stat whose `max` is an expression. */
  maxima?: Table<N["stat"], number>;
  /** Set for a player's actor, if the game has phases or bots in seats. */
  seat?: SeatState;
  /** The `data` of the player's ticket or join, such as a skin. */
  data?: Record<string, unknown>;
}

/** One actor as it stood at the end of a match. */
export interface ActorResult<N extends Names = Names> {
  /** The actor's id. */
  actor: string;
  /** The actor's kind in the game file. */
  kind: string;
  /** The actor's display name. */
  name: string | null;
  /** The id of the actor's player. Clients are sent null unless the game has `shows_player_ids`. */
  player: string | null;
  /** The actor's team. */
  team?: NameOf<N, "team">;
  /** The value of each stat. Clients are not sent private stats. */
  stats: Record<string, number>;
}

/** How a match ended. */
export interface Result<N extends Names = Names> {
  /** The last tick of the match. */
  tick: number;
  /** The game's word for how the match ended. */
  outcome: string;
  /** Whatever was given with the command or call that ended the match. */
  data: Record<string, unknown>;
  /** The final value of each room variable. */
  variables: Record<NameOf<N, "variable">, number>;
  /** Every actor in the room, whether or not it was in sight. */
  actors: ActorResult<N>[];
  /** The players who left early, with their kept stats. */
  left?: ActorResult<N>[];
}

/** The region that a hit or an area covers. */
export interface Shape {
  /** Which shape the region has. */
  shape: "circle" | "cone" | "box" | "ray";
  /** The radius of a circle or a cone, or the length of a box or a ray. */
  length: number;
  /** How far ahead of its origin the shape begins. */
  offset: number;
  /** The full opening of a cone, in degrees. */
  angle?: number;
  /** The full width of a box. */
  width?: number;
}

/** A projectile or an area of effect. */
export interface WorldObject<N extends Names = Names> {
  /** A number that identifies the object within the room. */
  uid: number;
  /** The object's name under `projectiles`, `areas` or `pickups` in the game file. */
  name: NameOf<N, "object">;
  /** The actor that made the object. */
  source: string | null;
  /** The team of the actor that made the object. */
  team: NameOf<N, "team"> | null;
  /** The position on the axis that points right. */
  x: number;
  /** The position on the axis that points up. */
  y: number;
  /** The velocity along x, in units a second. */
  vx: number;
  /** The velocity along y, in units a second. */
  vy: number;
  /** The direction faced, in degrees anticlockwise from +x. */
  facing: number;
  /** The tick on which the object was made. */
  started: number;
  /** The tick on which the object runs out, unless something stops it sooner. */
  ends: number;
  /** The region that an area covers, if expressions size it. It replaces the shape in the game's description. */
  region?: Shape;
}

/** A wall: every point within `radius` of the line from a to b. */
export type WallInfo = readonly [ax: number, ay: number, bx: number, by: number, radius: number];

/** A door that is closed, or a wall that an effect has put up. */
export interface StandingWall {
  /** A number that identifies the wall within the room. */
  uid: number;
  /** The wall's `name` in the game file. */
  name: string | null;
  /** The wall's straight pieces. */
  segments: WallInfo[];
  /** Whether the pieces are the outline of a solid block. */
  filled?: true;
  /** The team of the actor that put the wall up. */
  team: string | null;
  /** The first tick on which the wall no longer stands, or null for a door. */
  ends: number | null;
}

/** The state that belongs to the room and to no actor. */
export interface RoomState<N extends Names = Names> {
  /** The value of each room variable, such as a score. */
  variables: Record<NameOf<N, "variable">, number>;
  /** What the room's own scripts show, in order of `uid`. */
  cues: Cue[];
  /** How the match ended, or null until it has. */
  result: Result<N> | null;
  /** The phase that the match is in, if the game has phases. */
  phase?: NameOf<N, "phase"> | null;
  /** The tick on which the phase runs out, if it has a `for`. */
  ends?: number | null;
  /** The projectiles and areas, in order of `uid`, if the game has space. */
  objects?: WorldObject<N>[];
  /** The closed doors and the walls that effects have put up, in order of `uid`, if there are any. */
  walls?: StandingWall[];
}

/** What one layer of an animation controller is playing. Times are in seconds. */
export interface ActiveClip<N extends Names = Names> {
  /** The clip that is playing, or null once the layer has exited. */
  actionclip: NameOf<N, "clip"> | null;
  /** The position in the clip. It wraps if the clip loops, and otherwise stops at the end. */
  playback_time: number;
  /** The clip before this one, which plays on for as long as the blend lasts. */
  previous: NameOf<N, "clip"> | null;
  /** The position in the previous clip. */
  previous_time: number;
  /** The name of the transition that is blending, or null if no transition began the blend. */
  transition: string | null;
  /** The `from` of the transition that is blending. */
  transition_source: string | null;
  /** The length of the blend, or 0 outside a blend. */
  transition_duration: number;
  /** How long the blend has run, or 0 outside a blend. */
  blend_time: number;
  /** The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend. */
  blend: number;
  /** The factor by which the clip's own speed is multiplied. The default is 1. */
  playback_speed?: number;
  /** The factor by which the previous clip's own speed is multiplied. The default is 1. */
  previous_speed?: number;
  /** The layer's weight, if that is an expression. */
  weight?: number;
  /** The weight of each motion that is playing, if the clip is a blend tree. */
  weights?: Record<string, number>;
  /** The weights of the previous clip's motions, while it blends out. */
  previous_weights?: Record<string, number>;
}

/** The settings of an animation controller. */
export interface ControllerSettings {
  /** The controller asset that is connected, or null. */
  asset: string | null;
  /** How many times a second the controller updates. With 0 it updates on every tick. */
  fps: number;
  /** How fast the controller's clock runs, where 1 is real time. */
  speed: number;
  /** Whether the controller's clock is running. */
  enabled: boolean;
}

/** One input action of a kind. */
export interface ActionInfo {
  /** The inputs that press the action. */
  inputs: string[];
}

/** How a kind's body blocks and pushes other solid bodies. */
export interface SolidInfo {
  /** How hard the body is to push. A body whose speed is 0 cannot be pushed at all. */
  mass: number;
  /** Whether the body and its allies pass through each other. */
  passes_allies: boolean;
  /** The stats that make the body block nobody while they are not 0. */
  unless: string[];
}

/** What a client needs to draw a kind's body and to predict its walk. */
export interface BodyInfo {
  /** The radius of the body's circle. */
  radius: number;
  /** The walking speed, or the stat that holds it. Null is an expression, which only a predictor has. */
  speed: number | string | null;
  /** The channel whose holder slows the body to that state's `pace`. */
  moves_with: string | null;
  /** The channel whose holder locks the body's facing. */
  turns_with: string | null;
  /** The stats that keep the body from walking and turning while they are not 0. */
  stopped_by: string[];
  /** Whether the body faces its target. */
  locks_on: boolean;
  /** How the body blocks others, if it is solid. */
  solid?: SolidInfo;
}

/** One kind of actor. */
export interface KindInfo {
  /** The inputs of each action. */
  actions: Record<string, ActionInfo>;
  /** For each action that has `states`, the stats that must be on (true) or off (false) for it to be valid. */
  action_states?: Record<string, Record<string, boolean>>;
  /** For each skill that is bound to an action, the name of that action. */
  keys: Record<string, string>;
  /** The actions that use an actor's first skill, its second, and so on. */
  slots: string[];
  /** The skills that a player may name in `use` and `stop`. */
  buttons: string[];
  /** The stats that survive a respawn, such as a score, if there are any. */
  kept?: string[];
  /** The stats that interrupt and block skills while they are not 0. */
  interrupt_stats: string[];
  /** The maximum of each stat whose `max` is a plain number. */
  maxima: Record<string, number>;
  /** The kind's body, or null if it has none. */
  body: BodyInfo | null;
  /** The free `data` that the game file gives it, such as a model or a sound. */
  data?: Record<string, unknown>;
}

/** A window in which other skills may cut a run short. Its times are in ticks, for a run at normal speed. */
export interface CancelInfo {
  /** The skills that may cut the run short. */
  into: string[];
  /** The phase in which the window opens. */
  during: string;
  /** How long after the start of that phase the window opens. */
  opens: number;
  /** The window's last tick, counted likewise. Null is the end of the phase. */
  closes: number | null;
}

/** The clip that a skill's state plays when it starts. */
export interface AnimationInfo {
  /** The controller that plays the clip, or null for the actor's first. */
  controller: string | null;
  /** The layer that plays the clip. */
  layer: string;
  /** The clip's name. */
  clip: string;
  /** The length of the blend into the clip, in seconds. */
  fade: number;
  /** The state's `speed`, if that is a number other than 1. */
  speed?: number;
  /** The stat that is the state's `speed`, if it is a single stat. */
  speed_stat?: string;
}

/** One state of a skill, such as one swing of a combo. */
export interface StateInfo {
  /** The state's id. */
  id: string;
  /** The channels that the state holds while it runs. */
  occupies: string[];
  /** The ticks that each phase lasts at normal speed. A phase that is empty, held or computed is left out. */
  lengths?: Record<string, number>;
  /** How much of each stat a run costs. Null is an expression, which clients cannot work out. */
  cost?: Record<string, number | null>;
  /** The state's `priority`. The default is 0. */
  priority?: number;
  /** Whether a use takes its channels from runs of lower priority. */
  preempts?: true;
  /** How many ticks a use waits for a busy channel, if it queues. */
  queue_window?: number;
  /** How many ticks a use waits while this state is running. */
  input_buffer?: number;
  /** When other skills may cut a run short. */
  cancels?: CancelInfo[];
  /** The clip that the state plays. */
  animation?: AnimationInfo;
  /** What the state is aimed at, if the game has space. */
  aim?: "direction" | "target" | "point" | "movement";
  /** How far the state reaches, if the game has space. Null is no limit, or an expression. */
  range?: number | null;
  /** The share of its speed that a body keeps while this state holds its `moves_with` channel. The default is 1. */
  pace?: number;
  /** The region that the state hits, if the game has space. */
  hit?: Shape | null;
}

/** One skill of the game. */
export interface SkillInfo {
  /** The display name. */
  name: string;
  /** The icon, as the game file gives it. */
  icon: string | null;
  /** Text for a tooltip. */
  description: string | null;
  /** The skill's states. A combo starts on the first. */
  states: StateInfo[];
  /** How many charges the skill has when it is full. */
  charges?: number;
  /** How many ticks a use waits for the cooldown to end. */
  cooldown_window?: number;
  /** The interrupt stats that do not block the skill. */
  ignores?: string[];
  /** Whether a second use stops the skill. */
  toggle?: true;
  /** The free `data` that the game file gives it, such as a model or a sound. */
  data?: Record<string, unknown>;
}

/** A named moment in a clip, such as a footstep. */
export interface ClipEventInfo {
  /** The name that its `clip_event` carries. */
  name: string;
  /** The position in the clip, in seconds. */
  at: number;
}

/** One animation clip. */
export interface ClipInfo {
  /** The clip's length, in seconds. */
  length: number;
  /** Whether the clip starts again when it reaches its end. */
  loop: boolean;
  /** The clip's own speed. A negative speed plays it backwards. */
  speed: number;
  /** The clip's named moments. */
  events?: ClipEventInfo[];
  /**
   * For a blend tree, the speed of each motion. Every motion plays at the same share of its length as the clip does,
   * and from its end if that speed is negative.
   */
  motions?: Record<string, number>;
}

/** An arrow in a layer's state machine. Clients are not told its condition. */
export interface TransitionInfo {
  /** The clip that the transition leaves, or `any`. */
  from: string;
  /** The clip that the transition enters, or `exit`. */
  to: string;
}

/** One layer of a controller asset. */
export interface LayerInfo {
  /** The layer's name. */
  name: string;
  /** The layer's weight, unless the layer's state gives another. */
  weight: number;
  /** The layer's clips, by name. */
  clips: Record<string, ClipInfo>;
  /** The transitions between the layer's clips. */
  transitions: TransitionInfo[];
  /** The only bones that the layer moves, each with those below it. */
  mask?: string[];
  /** This is `additive` for a layer that adds to those before it. */
  mode?: string;
  /** The layer that this one keeps in step with, as a synced layer does. */
  follows?: string;
}

/** One controller asset: an animation state machine that controllers can be connected to. */
export interface AssetInfo {
  /** The asset's layers, in order. */
  layers: LayerInfo[];
}

/** One status of the game. */
export interface StatusInfo {
  /** The display name. */
  name: string;
  /** The icon, as the game file gives it. */
  icon: string | null;
  /** Text for a tooltip. */
  description: string | null;
  /** The status's tags. */
  tags: string[];
  /** The free `data` that the game file gives it, such as a model or a sound. */
  data?: Record<string, unknown>;
}

/** A point on the plane, where +x is right and +y is up. */
export type Point = readonly [x: number, y: number];

/** Two opposite corners of a rectangle. */
export type Bounds = [low: Point, high: Point];

/** A wall that stands only some of the time. */
export interface DoorInfo {
  /** A number that identifies the wall within the room. */
  uid: number;
  /** The wall's `name` in the game file. */
  name: string | null;
  /** The wall's straight pieces. */
  segments: WallInfo[];
  /** Whether the pieces are the outline of a solid block. */
  filled?: true;
}

/** One shape of a zone. */
export interface RegionInfo {
  /** The corners of a polygon or a box in order, or the centre of a circle. */
  points: Point[];
  /** The radius of a circle, or 0 for any other shape. */
  radius: number;
}

/** A named part of the arena. */
export interface ZoneInfo {
  /** The corners of a polygon or a box in order, or the centre of a circle. */
  points: Point[];
  /** The radius of a circle, or 0 for any other shape. */
  radius: number;
  /** The further shapes of a zone that has several. */
  others?: RegionInfo[];
}

/** The arena that bodies move in. */
export interface SpaceInfo {
  /** The lower left and upper right corners of the arena. */
  bounds: Bounds;
  /** The walls that always stand. The four sides of the bounds come last. */
  walls: WallInfo[];
  /** The corners of each of those walls that is `filled`. */
  blocks?: Point[][];
  /** The walls that have a `while`, whether they stand or not. */
  doors?: DoorInfo[];
  /** The zones, by name. */
  zones?: Record<string, ZoneInfo>;
  /** The most ticks by which lag compensation looks back. */
  max_rewind: number;
}

/** One projectile of the game. */
export interface ProjectileInfo {
  /** Whether the object is a projectile or an area. */
  is: "projectile";
  /** The radius of a projectile. */
  radius: number;
}

/** One area of effect of the game. */
export interface AreaInfo {
  /** Whether the object is a projectile or an area. */
  is: "area";
  /** How many ticks an area waits before it acts. */
  after: number;
  /** Which shape the region has. */
  shape: "circle" | "cone" | "box" | "ray";
  /** The radius of a circle or a cone, or the length of a box or a ray. */
  length: number;
  /** How far ahead of its origin the shape begins. */
  offset: number;
  /** The full opening of a cone, in degrees. */
  angle?: number;
  /** The full width of a box. */
  width?: number;
  /** Whether this is a pickup, which the first body to touch it takes. */
  pickup?: true;
}

/** One projectile or area of the game. */
export type ObjectInfo = ProjectileInfo | AreaInfo;

/** One phase of a match. */
export interface RoomPhaseInfo {
  /** The kinds that a player may choose during the phase. */
  choose: string[];
  /** Whether walking and skills are stopped during the phase. */
  frozen: boolean;
  /** Whether new players are refused during the phase. */
  closed: boolean;
  /** Whether the phase's `until` reads `room.ready`. */
  waits_for_ready: boolean;
}

/** What clients are told of a game. It holds no effects or conditions, because only the server runs those. */
export interface Game {
  /** The game's name. */
  name: string;
  /** The game's `version`, if its file states one. */
  version?: string;
  /** The number of ticks in a second. */
  tick_rate: number;
  /** How many times a second the server writes, if it ticks more often. Ticks then come in bursts. */
  send_rate?: number;
  /** The kind of actor that a player gets by default. */
  player: string;
  /** The channels that skills can occupy. */
  channels: string[];
  /** The keys for each input, as a browser names them. */
  bindings: Record<string, string[]>;
  /** The kinds of actor, by name. */
  kinds: Record<string, KindInfo>;
  /** The skills, by id. */
  skills: Record<string, SkillInfo>;
  /** The layers of each controller asset. */
  controllers: Record<string, AssetInfo>;
  /** The statuses, by id. */
  statuses: Record<string, StatusInfo>;
  /** The stats that give an `effect` event when an effect changes them. */
  announced: string[];
  /** The names of the teams. */
  teams: string[];
  /** The arena, or null if the game has no space. */
  space: SpaceInfo | null;
  /** The projectiles, areas and pickups, by name. */
  objects: Record<string, ObjectInfo>;
  /** The phases of a match, by name, if the game has any. */
  phases?: Record<string, RoomPhaseInfo>;
  /** How many players a room has seats for, if the game says. */
  seats?: number;
  /** The names of the messages that players may send to the game's code. */
  messages: string[];
  /** The tables of names that packed events index. */
  names: Record<string, unknown[]>;
}

/** An actor has appeared. `clip` and `motion` events follow, but none for its starting stats. */
type SpawnFields<N extends Names = Names> = {
  /** The actor's kind in the game file. */
  kind: N["kind"];
  /** The actor's display name. */
  name?: string;
  /** The actor's team. */
  team?: NameOf<N, "team">;
  /** Whether the actor only came into this client's sight. */
  by_sight?: true;
  /** The actor's earlier kind, if it was in the room already and has changed kind. Its state is replaced. */
  was?: string;
};

/** An actor has gone. */
type DespawnFields = {
  /** Whether the actor only left this client's sight. */
  by_sight?: true;
};

/** An input action was pressed or released. The server sends nothing while the action stays held. */
type ActionFields<N extends Names = Names> = {
  /** The action's name. */
  action: N["action"];
  /** Whether a new press began on this tick. */
  triggered: boolean;
  /** Whether the action is held down and valid. */
  pressed: boolean;
  /** Whether the action was let go, or became invalid while it was held. */
  released: boolean;
  /** Whether the actor's stats allow the action. */
  valid: boolean;
};

/** A skill has entered a phase. */
type PhaseFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** The state of the skill that is running. */
  state: NameOf<N, "state">;
  /** The phase that was entered. */
  phase: Phase;
  /** The actor that the skill was used on. */
  target: string | null;
  /** The tick on which the phase will end. It is null for a hold, and once the use is over. */
  ends: number | null;
  /** Why the skill was interrupted. */
  reason?: string;
  /**
   * The region of the state's `hit` as a windup or an active phase begins, if expressions size it. It replaces the
   * shape in the game's description.
   */
  region?: Shape;
};

/** A skill has taken a channel, or the channel has become free. */
type ChannelFields<N extends Names = Names> = {
  /** The channel's name. */
  channel: string;
  /** The skill that occupies the channel, or null if it is free. */
  holder: Holder<N> | null;
};

/** A stat ended the tick with a new value or maximum. Only the owner is told of a private stat. */
type StatFields<N extends Names = Names> = {
  /** The stat's name. */
  stat: N["stat"];
  /** The stat's value. */
  value: number;
  /** The stat's maximum, if its `max` is an expression. */
  max?: number;
};

/** The actor's target has changed. */
type TargetFields = {
  /** The new target, or null for none. */
  target: string | null;
};

/** The actor has gained a skill, or is about to lose one. */
type SkillFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** Whether the skill is coming or going. */
  change: "added" | "removing";
};

/** A layer of an animation controller has entered a clip. */
type ClipFields<N extends Names = Names> = {
  /** The controller's name. */
  controller: string;
  /** The layer's name. */
  layer: NameOf<N, "layer">;
  /** The clip that is playing, or null once the layer has exited. */
  actionclip: NameOf<N, "clip"> | null;
  /** The position in the clip. It wraps if the clip loops, and otherwise stops at the end. */
  playback_time: number;
  /** The clip before this one, which plays on for as long as the blend lasts. */
  previous: NameOf<N, "clip"> | null;
  /** The position in the previous clip. */
  previous_time: number;
  /** The name of the transition that is blending, or null if no transition began the blend. */
  transition: string | null;
  /** The `from` of the transition that is blending. */
  transition_source: string | null;
  /** The length of the blend, or 0 outside a blend. */
  transition_duration: number;
  /** How long the blend has run, or 0 outside a blend. */
  blend_time: number;
  /** The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend. */
  blend: number;
  /** The factor by which the clip's own speed is multiplied. The default is 1. */
  playback_speed?: number;
  /** The factor by which the previous clip's own speed is multiplied. The default is 1. */
  previous_speed?: number;
  /** The layer's weight, if that is an expression. */
  weight?: number;
  /** The weight of each motion that is playing, if the clip is a blend tree. */
  weights?: Record<string, number>;
  /** The weights of the previous clip's motions, while it blends out. */
  previous_weights?: Record<string, number>;
};

/** A clip plays on with a new speed, layer weight or blend tree weights. */
type MixFields<N extends Names = Names> = {
  /** The controller's name. */
  controller: string;
  /** The layer's name. */
  layer: NameOf<N, "layer">;
  /** The factor by which the clip's own speed is multiplied. */
  playback_speed: number;
  /** The layer's weight, if that is an expression. */
  weight?: number;
  /** The weight of each motion that is playing, if the clip is a blend tree. */
  weights?: Record<string, number>;
};

/** A clip has played past one of its named moments, such as a footstep. */
type ClipEventFields<N extends Names = Names> = {
  /** The controller's name. */
  controller: string;
  /** The layer's name. */
  layer: NameOf<N, "layer">;
  /** The clip's name. */
  clip: NameOf<N, "clip">;
  /** The name of the moment. */
  name: string;
  /** The value that the game file gives the moment. */
  value: string | null;
};

/** A command has connected, configured or updated an animation controller. */
type ControllerFields = {
  /** The controller's name. */
  controller: string;
  /** The controller asset that is connected, or null. */
  asset: string | null;
  /** How many times a second the controller updates. With 0 it updates on every tick. */
  fps: number;
  /** How fast the controller's clock runs, where 1 is real time. */
  speed: number;
  /** Whether the controller's clock is running. */
  enabled: boolean;
};

/** A request to use a skill could not start at once, and is waiting or was refused. */
type RequestFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** What became of the request. */
  outcome: "queued" | "buffered" | "refused";
  /** Why the request was refused. */
  reason?: string;
  /** How a request for this skill is waiting after this event, or null if none is. */
  waiting: "queued" | "buffered" | null;
  /** The stat or channel behind the refusal. */
  cause?: string;
  /** The `message` of the condition that refused the request. */
  message?: string;
};

/** A skill's cooldown has begun. When a respawn resets a cooldown, `ends` is the current tick. */
type CooldownFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** The tick from which the skill can be used again. */
  ends: number;
};

/** A skill was added while an earlier cooldown of that skill was still running. */
type CooldownKeptFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** The tick on which the cooldown began. */
  started: number;
  /** The tick from which the skill can be used again. */
  ends: number;
};

/** A combo has moved on to its next step, or was reset to its first. */
type ComboFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** The state that the next use of the skill will run. */
  state: NameOf<N, "state">;
  /** The last tick on which that state can start, or null after a reset. */
  ends: number | null;
};

/** The reasons why a skill cannot be used have changed. */
type BlockersFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** Which of `blocked`, `cooldown`, `cost`, `requires`, `range` and `line_of_sight` would refuse a use now. */
  blockers: string[];
  /** The game's own words for the first blocker, if that is a condition with a `message`. */
  message?: string;
};

/** The number of a skill's charges has changed. */
type ChargesFields<N extends Names = Names> = {
  /** The skill's id. */
  skill: N["skill"];
  /** How many charges are left. */
  charges: number;
  /** The tick on which the next charge comes back, or null if none is spent. */
  recharged: number | null;
};

/** A body's velocity or facing has changed, or the body was placed. It moves straight on until its next event. */
type MotionFields = {
  /** The position on the axis that points right. */
  x: number;
  /** The position on the axis that points up. */
  y: number;
  /** The velocity along x, in units a second. */
  vx: number;
  /** The velocity along y, in units a second. */
  vy: number;
  /** The direction faced, in degrees anticlockwise from +x. */
  facing: number;
  /** Whether the body jumped to this position, and so must not be interpolated there. */
  placed?: true;
};

/** A hit has reached the actor, who is its victim. */
type HitFields<N extends Names = Names> = {
  /** The actor that made the hit. */
  source: string | null;
  /** The skill that the hit came from. */
  skill: N["skill"] | null;
  /** Whether the hit took effect. */
  outcome: "landed" | "cancelled";
};

/** A hit has jumped from the actor to another, as chain lightning does. That other actor's `hit` event follows. */
type ChainFields<N extends Names = Names> = {
  /** The actor that the hit jumps to. */
  target: string | null;
  /** The actor that made the hit. */
  source: string | null;
  /** The skill that the hit came from. */
  skill: N["skill"] | null;
};

/** An effect has changed a stat that is marked `announce`. Only the owner is told of a private stat. */
type EffectFields<N extends Names = Names> = {
  /** The actor that is credited with the effect. */
  source: string | null;
  /** The skill that the effect came from. */
  skill: N["skill"] | null;
  /** The status that the effect came from. */
  status: N["status"] | null;
  /** The stat that was changed. */
  stat: N["stat"];
  /** How much the stat really changed. Damage is negative. */
  amount: number;
  /** How much damage shields absorbed. */
  absorbed: number;
  /** The effect's tags. */
  tags: string[];
};

/** A status was applied to the actor, or has changed. */
type StatusHeldFields<N extends Names = Names> = {
  /** What happened to the status. */
  change: "applied" | "changed";
  /** A number that identifies this copy of the status. */
  uid: number;
  /** The status's id in the game file. */
  status: N["status"];
  /** The actor that gave the status. */
  source: string | null;
  /** How many stacks the status has. */
  stacks: number;
  /** The strength that the status was given with. */
  strength: number;
  /** How much more damage the status will absorb. */
  shield: number;
  /** The tick on which the status was last given or renewed. */
  started: number;
  /** The tick on which the status runs out, or null if it has no time limit. */
  ends: number | null;
};

/** A status on the actor has ended, or the actor resisted one. */
type StatusGoneFields<N extends Names = Names> = {
  /** What happened to the status. */
  change: "ended" | "resisted";
  /** The number of the copy that ended, or null if the status was resisted. */
  uid: number | null;
  /** The status's id in the game file. */
  status: N["status"];
  /** The actor that gave the status. */
  source: string | null;
};

/** A projectile or an area was made, or has changed. */
type ObjectLiveFields<N extends Names = Names> = {
  /** What happened to the object. */
  change: "made" | "changed";
  /** A number that identifies the object within the room. */
  uid: number;
  /** The object's name under `projectiles`, `areas` or `pickups` in the game file. */
  name: NameOf<N, "object">;
  /** The actor that made the object. */
  source: string | null;
  /** The team of the actor that made the object. */
  team: NameOf<N, "team"> | null;
  /** The position on the axis that points right. */
  x: number;
  /** The position on the axis that points up. */
  y: number;
  /** The velocity along x, in units a second. */
  vx: number;
  /** The velocity along y, in units a second. */
  vy: number;
  /** The direction faced, in degrees anticlockwise from +x. */
  facing: number;
  /** The tick on which the object was made. */
  started: number;
  /** The tick on which the object runs out, unless something stops it sooner. */
  ends: number;
  /** The region that an area covers, if expressions size it. It replaces the shape in the game's description. */
  region?: Shape;
  /** Whether the object only came into this client's sight or left it. */
  by_sight?: true;
};

/** A projectile or an area has ended. */
type ObjectEndedFields<N extends Names = Names> = {
  /** What happened to the object. */
  change: "ended";
  /** A number that identifies the object within the room. */
  uid: number;
  /** The object's name under `projectiles`, `areas` or `pickups` in the game file. */
  name: NameOf<N, "object">;
  /** The actor that made the object. */
  source: string | null;
  /** The team of the actor that made the object. */
  team: NameOf<N, "team"> | null;
  /** The position on the axis that points right. */
  x: number;
  /** The position on the axis that points up. */
  y: number;
  /** The velocity along x, in units a second. */
  vx: number;
  /** The velocity along y, in units a second. */
  vy: number;
  /** The direction faced, in degrees anticlockwise from +x. */
  facing: number;
  /** The tick on which the object was made. */
  started: number;
  /** The tick on which the object runs out, unless something stops it sooner. */
  ends: number;
  /** The region that an area covers, if expressions size it. It replaces the shape in the game's description. */
  region?: Shape;
  /** Whether the object only came into this client's sight or left it. */
  by_sight?: true;
};

/** A projectile or an area has left this client's sight, and its position is kept secret. */
type ObjectLostFields<N extends Names = Names> = {
  /** What happened to the object. */
  change: "ended";
  /** A number that identifies the object within the room. */
  uid: number;
  /** The object's name under `projectiles`, `areas` or `pickups` in the game file. */
  name: NameOf<N, "object">;
  /** The actor that made the object. */
  source?: string | null;
  /** The team of the actor that made the object. */
  team?: NameOf<N, "team"> | null;
  /** The position on the axis that points right. */
  x?: number;
  /** The position on the axis that points up. */
  y?: number;
  /** The velocity along x, in units a second. */
  vx?: number;
  /** The velocity along y, in units a second. */
  vy?: number;
  /** The direction faced, in degrees anticlockwise from +x. */
  facing?: number;
  /** The tick on which the object was made. */
  started?: number;
  /** The tick on which the object runs out, unless something stops it sooner. */
  ends?: number;
  /** The region that an area covers, if expressions size it. It replaces the shape in the game's description. */
  region?: Shape;
  /** Whether the object only came into this client's sight or left it. */
  by_sight: true;
};

/** A door has closed or opened, or a wall that an effect makes has gone up or come down. */
type WallFields = {
  /** Whether the wall now stands. */
  change: "up" | "down";
  /** A number that identifies the wall within the room. */
  uid: number;
  /** The wall's `name` in the game file. */
  name: string | null;
  /** The wall's straight pieces. */
  segments: WallInfo[];
  /** Whether the pieces are the outline of a solid block. */
  filled?: true;
  /** The team of the actor that put the wall up. */
  team: string | null;
  /** The first tick on which the wall no longer stands, or null for a door. */
  ends: number | null;
  /** Whether the wall only came into this client's sight or left it. */
  by_sight?: true;
};

/** The actor has died by its kind's `dies_when`. */
type DeathFields<N extends Names = Names> = {
  /** The actor that is credited with the kill. */
  source: string | null;
  /** The skill that the killer used. */
  skill: N["skill"] | null;
};

/** An effect has revived the dead actor. Unlike a respawn, this resets nothing. */
type ReviveFields<N extends Names = Names> = {
  /** The actor that revived it. */
  source: string | null;
  /** The skill that revived it. */
  skill: N["skill"] | null;
};

/** The actor has started afresh, with the same id. */
type RespawnFields = unknown;

/** The actor has a new display name. */
type RenameFields = {
  /** The new name. A player may have typed it, so escape it before showing it. */
  name: string;
};

/** A script has changed what it shows. If `data` is null, the cue is gone. */
type CueFields = {
  /** The script's name. */
  script: string;
  /** A number that identifies this run of the script. */
  uid: number;
  /** What the script shows. */
  data: unknown;
};

/** The game's code or an `emit` effect has sent an event of the game's own. */
type CustomFields<N extends Names = Names> = {
  /** The name that the game gave the event. */
  name: NameOf<N, "custom">;
  /** Whatever the game sent with the event. */
  data: Record<string, unknown>;
  /** The actor behind the `emit` effect. */
  source?: string | null;
  /** The skill behind the `emit` effect. */
  skill?: N["skill"] | null;
};

/** A room variable ended the tick with a new value. */
type VariableFields<N extends Names = Names> = {
  /** The variable's name. */
  variable: NameOf<N, "variable">;
  /** The variable's value. */
  value: number;
};

/** The match has entered a phase. */
type RoomPhaseFields<N extends Names = Names> = {
  /** The phase's name under `room.phases`. */
  phase: NameOf<N, "phase">;
  /** The tick on which the phase runs out, if it has a `for`. */
  ends: number | null;
};

/** The actor's player is ready or no longer ready, or the actor has passed between a player and a bot. */
type SeatFields = {
  /** Whether the player has said `ready` during this phase. */
  ready: boolean;
  /** Whether a bot plays the actor, in place of a player. */
  is_bot: boolean;
};

/** The match has ended. This is the room's last event. */
type ResultFields<N extends Names = Names> = {
  /** The game's word for how the match ended. */
  outcome: string;
  /** Whatever was given with the command or call that ended the match. */
  data: Record<string, unknown>;
  /** The final value of each room variable. */
  variables: Record<NameOf<N, "variable">, number>;
  /** Every actor in the room, whether or not it was in sight. */
  actors: ActorResult<N>[];
  /** The players who left early, with their kept stats. */
  left?: ActorResult<N>[];
};

/** The fields of each event that always has an `actor`. */
export interface ActorEvents<N extends Names> {
  /** An actor has appeared. `clip` and `motion` events follow, but none for its starting stats. */
  spawn: SpawnFields<N>;
  /** An actor has gone. */
  despawn: DespawnFields;
  /** An input action was pressed or released. The server sends nothing while the action stays held. */
  action: ActionFields<N>;
  /** A skill has entered a phase. */
  phase: PhaseFields<N>;
  /** A skill has taken a channel, or the channel has become free. */
  channel: ChannelFields<N>;
  /** A stat ended the tick with a new value or maximum. Only the owner is told of a private stat. */
  stat: StatFields<N>;
  /** The actor's target has changed. */
  target: TargetFields;
  /** The actor has gained a skill, or is about to lose one. */
  skill: SkillFields<N>;
  /** A layer of an animation controller has entered a clip. */
  clip: ClipFields<N>;
  /** A clip plays on with a new speed, layer weight or blend tree weights. */
  mix: MixFields<N>;
  /** A clip has played past one of its named moments, such as a footstep. */
  clip_event: ClipEventFields<N>;
  /** A command has connected, configured or updated an animation controller. */
  controller: ControllerFields;
  /** A request to use a skill could not start at once, and is waiting or was refused. */
  request: RequestFields<N>;
  /** A skill's cooldown has begun. When a respawn resets a cooldown, `ends` is the current tick. */
  cooldown: CooldownFields<N>;
  /** A skill was added while an earlier cooldown of that skill was still running. */
  cooldown_kept: CooldownKeptFields<N>;
  /** A combo has moved on to its next step, or was reset to its first. */
  combo: ComboFields<N>;
  /** The reasons why a skill cannot be used have changed. */
  blockers: BlockersFields<N>;
  /** The number of a skill's charges has changed. */
  charges: ChargesFields<N>;
  /** A body's velocity or facing has changed, or the body was placed. It moves straight on until its next event. */
  motion: MotionFields;
  /** A hit has reached the actor, who is its victim. */
  hit: HitFields<N>;
  /** A hit has jumped from the actor to another, as chain lightning does. That other actor's `hit` event follows. */
  chain: ChainFields<N>;
  /** An effect has changed a stat that is marked `announce`. Only the owner is told of a private stat. */
  effect: EffectFields<N>;
  /** A status on the actor was applied, changed, ended or resisted. Only `applied` and `changed` carry its state. */
  status: StatusHeldFields<N> | StatusGoneFields<N>;
  /** The actor has died by its kind's `dies_when`. */
  death: DeathFields<N>;
  /** An effect has revived the dead actor. Unlike a respawn, this resets nothing. */
  revive: ReviveFields<N>;
  /** The actor has started afresh, with the same id. */
  respawn: RespawnFields;
  /** The actor has a new display name. */
  rename: RenameFields;
  /** The actor's player is ready or no longer ready, or the actor has passed between a player and a bot. */
  seat: SeatFields;
}

/** The fields of each event whose `actor` may be null, which stands for the room. */
export interface RoomEvents<N extends Names> {
  /** A projectile, area or pickup was made, changed or ended. If it left sight, only `uid` and `name` are sent. */
  object: ObjectLiveFields<N> | ObjectEndedFields<N> | ObjectLostFields<N>;
  /** A door has closed or opened, or a wall that an effect makes has gone up or come down. */
  wall: WallFields;
  /** A script has changed what it shows. If `data` is null, the cue is gone. */
  cue: CueFields;
  /** The game's code or an `emit` effect has sent an event of the game's own. */
  custom: CustomFields<N>;
  /** A room variable ended the tick with a new value. */
  variable: VariableFields<N>;
  /** The match has entered a phase. */
  room_phase: RoomPhaseFields<N>;
  /** The match has ended. This is the room's last event. */
  result: ResultFields<N>;
}
