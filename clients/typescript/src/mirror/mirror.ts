/**
 * The mirror is the client's copy of a room's state. It starts from the welcome message, and each tick's events keep
 * it up to date. It does no I/O and reads no clock, so a recording can drive it as well as a socket.
 */

import type { ActorState, Cue, Events, Game, GameEvent, Result, Tick, Welcome, WorldObject } from "../types.ts";
import { Unpacker } from "../wire/unpack.ts";
import { MirroredActor, withCue } from "./actor.ts";
import { moved } from "./trail.ts";
import { MirroredWalls } from "./walls.ts";

/** Gives a message the form that it has in JSON. MessagePack sends a tick as an array, and other messages as maps. */
export function asMap(message: unknown): unknown {
  if (!Array.isArray(message)) return message;
  const [tick, events, ack, actors] = message;
  return { type: "tick", tick, events, ack, actors };
}

/** All that one client knows of one room. */
export class Mirror {
  readonly game: Game;
  readonly actors = new Map<string, MirroredActor>();
  readonly walls: MirroredWalls;
  tick: number;
  ack: number | null;
  /** The id of the player's own actor. It is null once that actor despawns, even if a new actor takes the same id. */
  own: string | null;
  variables: Record<string, number>;
  phase: string | null;
  phaseEnds: number | null;
  cues: Cue[];
  result: Result | null;
  /** The projectiles and areas, by uid. Each was at its `x` and `y` on its `anchor` tick. */
  readonly #objects = new Map<number, WorldObject & { anchor: number }>();
  /** The actors that have despawned on this tick. All references to them are cleared in one pass over the room. */
  readonly #gone = new Set<string | null>();
  readonly #unpacker: Unpacker;
  readonly #knowsAll: boolean;

  /** Set `knowsAll` for a recording, which has the private state of every actor and not only of the player's own. */
  constructor(welcome: Welcome, knowsAll = false) {
    this.game = welcome.game;
    this.tick = welcome.tick;
    this.ack = welcome.ack;
    this.own = welcome.has_actor ? welcome.actor : null;
    ({ variables: this.variables, cues: this.cues, result: this.result } = welcome.room);
    this.phase = welcome.room.phase ?? null;
    this.phaseEnds = welcome.room.ends ?? null;
    for (const object of welcome.room.objects ?? []) this.#objects.set(object.uid, { ...object, anchor: welcome.tick });
    this.walls = new MirroredWalls(welcome);
    this.#knowsAll = knowsAll;
    this.#unpacker = new Unpacker(welcome.game.names, welcome.numbers ?? {}, (tick, actor, controller, layer) => {
      const layers = this.actors.get(actor)?.controllers.get(controller)?.playing(tick);
      return layers?.find((playing) => playing.layer === layer);
    });
    this.#takeStates(welcome.actors);
  }

  /** Applies a tick, and returns its events unpacked. */
  apply(message: Tick): GameEvent[] {
    this.tick = message.tick;
    this.ack = message.ack ?? this.ack;
    const events: GameEvent[] = [];
    for (const packed of message.events) {
      const event = this.#unpacker.unpack(message.tick, packed);
      if (event) {
        this.#apply(event);
        events.push(event);
      }
    }
    this.#forgetGone();
    this.#takeStates(message.actors ?? []);
    return events;
  }

  objects(tick: number): WorldObject[] {
    const objects = [...this.#objects.values()].sort((one, other) => one.uid - other.uid);
    return objects.map(({ anchor, ...object }) => moved(object, (tick - anchor) / this.game.tick_rate));
  }

  #apply(event: GameEvent): void {
    if (event.event === "despawn") this.#remove(event.actor);
    // After a spawn, the id stands for a new actor.
    else if (event.event === "spawn" && this.#gone.has(event.actor)) this.#forgetGone();
    else if (event.event === "object") this.#applyObject(event);
    else if (event.event === "wall") this.walls.apply(event);
    else if (event.event === "variable") this.variables = { ...this.variables, [event.variable]: event.value };
    else if (event.event === "room_phase") [this.phase, this.phaseEnds] = [event.phase, event.ends];
    else if (event.event === "result") {
      const { tick, outcome, data, variables, actors, left } = event;
      this.result = { tick, outcome, data, variables, actors, ...(left && { left }) };
    } else if (event.event === "cue" && event.actor === null) this.cues = withCue(this.cues, event);
    // An actor that appeared on this tick is not in the mirror yet. Its whole state comes after the tick's events.
    else if (event.actor) this.actors.get(event.actor)?.apply(event);
  }

  #applyObject(event: Events["object"]): void {
    if (event.change === "ended") this.#objects.delete(event.uid);
    else {
      const { uid, name, source, team, x, y, vx, vy, facing, started, ends, region } = event;
      const kept = { uid, name, source, team, x, y, vx, vy, facing, started, ends, ...(region && { region }) };
      this.#objects.set(uid, { ...kept, anchor: event.tick });
    }
  }

  #remove(gone: string): void {
    this.actors.delete(gone);
    if (this.own === gone) this.own = null;
    this.#gone.add(gone);
  }

  #forgetGone(): void {
    if (this.#gone.size === 0) return;
    for (const actor of this.actors.values()) actor.forget(this.#gone);
    for (const object of this.#objects.values()) if (this.#gone.has(object.source)) object.source = null;
    this.#gone.clear();
  }

  #takeStates(states: ActorState[]): void {
    for (const state of states) {
      const isOwn = this.#knowsAll || state.actor === this.own;
      this.actors.set(state.actor, new MirroredActor(this.game, state, isOwn, this.tick, this.actors.get(state.actor)));
    }
  }
}
