/** The Castline client for browsers and Node. Start with `join`, which gives a `Room`. */

export { CastlineError } from "./errors.ts";
export type { Refusal } from "./prediction/refusals.ts";
export type { Windup } from "./prediction/windups.ts";
export { type JoinOptions, join, type Room } from "./room.ts";
export type {
  ActiveClip,
  ActorResult,
  ActorState,
  ClipInfo,
  ControllerState,
  Cue,
  Events,
  Game,
  GameEvent,
  Holder,
  LayerInfo,
  LayerState,
  Motion,
  NameOf,
  Names,
  Phase,
  Point,
  Pose,
  Result,
  Shape,
  ShownObject,
  SkillState,
  StandingWall,
  Status,
  WorldObject,
} from "./types.ts";
export { type Encoding, type Link, type Listener, type Payload, type Transport, webSocket } from "./wire/socket.ts";
