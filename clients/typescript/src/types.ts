/**
 * The types of the socket protocol. Fields keep the server's spelling.
 *
 * The events, the shown state and the game's description are generated from the protocol's schema. This module adds
 * the messages that carry them, and the events that the client makes for itself.
 */

import type {
  ActorEvents,
  ActorState,
  Game,
  Motion,
  Phase,
  RoomEvents,
  RoomState,
  WorldObject,
} from "./generated/shapes.ts";
import type { Changes, Rules } from "./predictor/rules.ts";

export type * from "./generated/shapes.ts";

/** A game's own names. `castline types GAME` writes them, so that a misspelt name fails to compile. */
export interface Names {
  skill: string;
  button: string;
  input: string;
  action: string;
  stat: string;
  status: string;
  kind: string;
  message: string;
  // The rest are optional, because the files that an earlier `castline types` wrote do not have them.
  state?: string;
  clip?: string;
  layer?: string;
  variable?: string;
  custom?: string;
  phase?: string;
  team?: string;
  object?: string;
}

/** The game's names of one sort, such as `NameOf<GameNames, "clip">`, or any text if `N` does not list those. */
export type NameOf<N extends Names, Sort extends keyof Names> = N[Sort] & string;

/** `castline types` also writes `payloads`, which has the type of each message's data by the message's name. */
type PayloadOf<N, Name extends string> = N extends { payloads: Record<Name, infer Data> } ? Data : never;

/** What `send` takes after a message's name. The data may be left out if none of its fields is required. */
export type MessageData<N, Name extends string> =
  Record<never, never> extends PayloadOf<N, Name> ? [data?: PayloadOf<N, Name>] : [data: PayloadOf<N, Name>];

/** A room whose game's names have no `payloads`, so that a message may carry any data. */
export type WithoutPayloads = { readonly "~names"?: { message: string; payloads?: never } };

/** Where a body is, and which way it faces. */
export interface Pose extends Pick<Motion, "x" | "y" | "facing"> {}

/** A projectile or an area, as it is to be drawn. */
export interface ShownObject<N extends Names = Names> extends WorldObject<N> {
  /** Set on a projectile of the player's that the server has not reported yet. Its `uid` is negative. */
  predicted?: true;
  /** The `uid` of the predicted projectile whose place this one has taken. */
  replaces?: number;
}

/** One run of one of the player's skills, which the client has predicted. `run` is the same in each of its events. */
interface PredictedRun<N extends Names> {
  run: number;
  skill: N["skill"];
  state: NameOf<N, "state">;
}

/** The fields of each event that the client makes about the player's own actor. */
interface OwnEvents<N extends Names> {
  /** The client has started a run ahead of the server. One of the next three events will follow. */
  run_predicted: PredictedRun<N>;
  /** The server started the run on the tick that was predicted. */
  run_confirmed: PredictedRun<N>;
  /** The server started the run, but `by` ticks later than was predicted, or earlier if that is negative. */
  run_retimed: PredictedRun<N> & { by: number };
  /** The run is not going to happen after all. */
  run_rejected: PredictedRun<N>;
  /** A run has entered a phase. This comes once, as soon as either the prediction or the server says so. */
  own_phase: { skill: N["skill"]; state: NameOf<N, "state">; phase: Phase; predicted: boolean };
  /** A clip has passed one of its events. This comes once, as `own_phase` does. */
  own_clip_event: {
    controller: string;
    layer: NameOf<N, "layer">;
    clip: NameOf<N, "clip"> | null;
    name: string;
    value: string | null;
    predicted: boolean;
  };
}

/** The fields of each event that the client makes for itself. */
interface ClientEvents {
  /** A command has failed, and play goes on. */
  error: { error: string; message: string; seq?: number };
  /** The socket has dropped, and the client is trying to resume its session. */
  dropped: unknown;
  /** The session has resumed. Events were missed, but the state is up to date again. */
  resumed: unknown;
  /** The session is over for good. `error` is null if the room closed or the player left. */
  closed: { error: string | null; message: string };
}

/** The client repeats the event of a held action on every tick, with `repeated` set. */
type Repeat<Name> = Name extends "action" ? { repeated?: true } : unknown;

type WithActor<Payloads, Actor> = {
  [Name in keyof Payloads]: { tick: number; event: Name; actor: Actor } & Payloads[Name] & Repeat<Name>;
};

/** The type of each event, by its name, as in `Events["hit"]`. */
export type Events<N extends Names = Names> = WithActor<ActorEvents<N> & OwnEvents<N>, string> &
  WithActor<RoomEvents<N> & ClientEvents, string | null>;

/** Any event. A check of its `event` field narrows the type. */
export type GameEvent<N extends Names = Names> = Events<N>[keyof Events<N>];

/** The server's answer to a join. It holds all of the room's state that this client may see. */
export interface Welcome {
  type: "welcome";
  actor: string | null;
  has_actor: boolean;
  resume: string;
  match?: string;
  ack: number | null;
  tick: number;
  tick_rate: number;
  game: Game;
  actors: ActorState[];
  room: RoomState;
  numbers?: Record<string, number>;
}

/** One tick's events, which may still be packed, and the state of each actor that is new to this client. */
export interface Tick {
  type: "tick";
  tick: number;
  events: unknown[];
  ack?: number | null;
  actors?: ActorState[];
}

/** What has changed for the predictor. docs/reference/predictor.md explains it. */
export interface PredictionMessage {
  type: "prediction";
  tick: number;
  rules?: Rules;
  state: Changes;
}

/** Any message that the server sends. */
export type ServerMessage =
  | Welcome
  | Tick
  | PredictionMessage
  | { type: "pong"; id: number; tick?: number }
  | { type: "released" }
  | { type: "lapsed"; seq: number }
  | { type: "error"; error: string; message: string; seq?: number }
  | { type: "moved"; url: string };
