/** Plays back a recording by feeding its events to the client's own mirror, so that it looks like a live room. */

import type { MirroredActor } from "../src/mirror/actor.ts";
import { Mirror } from "../src/mirror/mirror.ts";
import { isFrozenStat } from "../src/prediction/refusals.ts";
import type {
  ActorState,
  Cue,
  Events,
  Game,
  GameEvent,
  LayerState,
  Pose,
  StandingWall,
  WorldObject,
} from "../src/types.ts";
import { firstPhase, phaseOf } from "./match/phases.ts";
import type { Scene } from "./scene.ts";
import { IgnoredPresses } from "./story/ignored-presses.ts";

/** The commands and events of one tick. */
interface RecordedTick {
  tick: number;
  commands: { do: string; actor?: string; stats?: object; input?: string; value?: number | boolean }[];
  events: GameEvent[];
}

/** The parts of a recording file that the page reads. */
interface Recording {
  room: string;
  last_tick: number;
  description: Game;
  /** The state that an actor of each kind spawns with. */
  starts?: Record<string, ActorState>;
  /** The game file. No event reports the starting value of a room variable, so those are read from here. */
  game?: { room?: { variables?: Record<string, number | boolean | { start?: number | boolean }> } };
  ticks: RecordedTick[];
  is_whole?: boolean;
}

/** Parses a recording file. If the file is not a usable recording, throws an error whose message says why. */
export function readRecording(text: string): Replay {
  let data: Partial<Recording> & { format?: unknown; version?: unknown };
  try {
    data = JSON.parse(text) ?? {};
  } catch {
    throw new Error("it is not JSON, or was cut short");
  }
  if (data.format !== "castline-recording") throw new Error("it is not a recording from /v1/rooms/ROOM/recording");
  if (data.version !== 1) throw new Error(`it is of version ${data.version}, and this page reads version 1`);
  if (!Array.isArray(data.ticks) || !data.description?.names) throw new Error("its ticks or its game are missing");
  try {
    return new Replay(data as Recording);
  } catch {
    throw new Error("it is damaged, and cannot be played");
  }
}

/** A recording, positioned at one moment. */
export class Replay implements Scene {
  readonly actor = null;
  readonly game: Game;
  readonly recording: Recording;
  /** The first tick that there is anything to show for. It is above 0 if the start of the match is missing. */
  readonly firstTick: number;
  /** Whether some of the match is missing, so that what is shown may be wrong. */
  isPartial: boolean;
  now = 0;
  #mirror: Mirror;
  /** The index in `recording.ticks` of the first tick that has not been applied. */
  #nextIndex = 0;
  /** The actors that have appeared so far, including those that have gone again. */
  readonly #appeared = new Set<string>();
  /** The inputs that are on, each as its actor's id and its name. */
  readonly #held = new Set<string>();
  readonly #presses = new IgnoredPresses(this);

  constructor(recording: Recording) {
    this.recording = recording;
    this.game = { statuses: {}, teams: [], objects: {}, ...(recording.description as object) } as unknown as Game;
    this.#mirror = this.#emptyMirror();
    this.isPartial = recording.is_whole === false;
    // Playing the whole recording once finds any damage now, and not in the middle of a frame.
    this.seek(recording.last_tick);
    this.firstTick = this.isPartial ? (recording.ticks[0]?.tick ?? 0) : 0;
    this.rewind();
  }

  get actors(): string[] {
    return [...this.#mirror.actors.keys()];
  }

  get objects(): WorldObject[] {
    return this.#mirror.objects(this.now);
  }

  get walls(): readonly StandingWall[] {
    return this.#mirror.walls.standing;
  }

  get phase(): string | null {
    return this.#mirror.phase;
  }

  get phaseEnds(): number | null {
    return this.#mirror.phaseEnds;
  }

  get variables(): Record<string, number> {
    return this.#mirror.variables;
  }

  get cues(): Cue[] {
    return this.#mirror.cues;
  }

  /** Goes back to before the first tick. Events cannot be undone, so every step back starts with this. */
  rewind(): void {
    this.#mirror = this.#emptyMirror();
    this.#nextIndex = this.now = 0;
    this.#appeared.clear();
    this.#held.clear();
  }

  /** Moves forward to the tick `now`. As in a live room, `take` gets each event once its whole tick is applied. */
  seek(now: number, take?: (event: GameEvent) => void): void {
    const { ticks } = this.recording;
    for (let next = ticks[this.#nextIndex]; next && next.tick <= now; next = ticks[++this.#nextIndex]) {
      for (const event of this.#apply(next)) take?.(event);
    }
    this.now = now;
  }

  state(actor: string): ActorState {
    return this.#findActor(actor).state(Math.floor(this.now));
  }

  pose(actor: string): Pose | null {
    return this.#findActor(actor).trail.at(this.now - 1) ?? null;
  }

  clips(actor: string, controller?: string): LayerState[] {
    const { controllers } = this.#findActor(actor);
    return controllers.get(controller ?? [...controllers.keys()][0] ?? "")?.playing(this.now) ?? [];
  }

  /** Applies one tick, and returns its events with a refusal added for each press that was ignored. */
  #apply({ tick, commands, events }: RecordedTick): GameEvent[] {
    this.now = tick;
    for (const command of commands) {
      const { actor = "", input = "", value = 1 } = command;
      if (command.do !== "input") continue;
      const key = `${actor} ${input}`;
      if (value && !this.#held.has(key)) this.#presses.press(actor, input, tick);
      if (value) this.#held.add(key);
      else this.#held.delete(key);
    }
    const applied = events.flatMap((event) => {
      const guessed = this.#guessSpawn(event);
      return [...(guessed ? [guessed] : []), event].flatMap((next) => this.#applyEvent(next, commands));
    });
    for (const event of applied) this.#presses.takeEvent(event);
    return [...applied, ...this.#presses.settle(tick)];
  }

  #applyEvent(event: GameEvent, commands: RecordedTick["commands"]): GameEvent[] {
    const actors = [];
    if (event.event === "spawn") {
      const joined = commands.find((command) => command.do === "join" && command.actor === event.actor);
      actors.push(this.#placeInMatch(this.#spawnState(event, joined?.stats), event, joined !== undefined));
      this.#appeared.add(event.actor);
    }
    return this.#mirror.apply({ type: "tick", tick: this.now, events: [event], actors });
  }

  /**
   * Adds to a new actor's state what depends on the match: whether the phase is frozen, and a player's seat. An actor
   * that changes kind keeps its seat and its place. Its kept stats follow as `stat` events.
   */
  #placeInMatch(state: ActorState, { actor, was }: Events["spawn"], isPlayer: boolean): ActorState {
    for (const stat of Object.keys(state.stats).filter(isFrozenStat)) state.stats[stat] = Number(phaseOf(this)?.frozen);
    if (was === undefined || !this.#mirror.actors.has(actor))
      return isPlayer && this.game.phases ? { ...state, seat: { ready: false, is_bot: false } } : state;
    const { seat, body, target } = this.state(actor);
    return { ...state, target, ...(seat && { seat }), ...(body && state.body && { body }) };
  }

  /**
   * Makes up the spawn of an actor whose real spawn is missing from the recording. The kind is taken from the match's
   * result or from an id such as `goblin-2`, and is otherwise the players' kind.
   */
  #guessSpawn({ event, actor, tick }: GameEvent): Events["spawn"] | undefined {
    if (event === "spawn" || !actor || this.#appeared.has(actor)) return undefined;
    this.isPartial = true;
    const result = this.recording.ticks.at(-1)?.events.find((last) => last.event === "result");
    const known = result?.actors.find((candidate) => candidate.actor === actor);
    const stem = actor.replace(/-\d+$/, "");
    const kind = known?.kind ?? (Object.hasOwn(this.game.kinds, stem) ? stem : this.game.player);
    return {
      event: "spawn",
      tick,
      actor,
      kind,
      ...(known?.name && { name: known.name }),
      ...(known?.team && { team: known.team }),
    };
  }

  #findActor(actor: string): MirroredActor {
    return this.#mirror.actors.get(actor) as MirroredActor;
  }

  #emptyMirror(): Mirror {
    const { game } = this;
    const declared = Object.entries(this.recording.game?.room?.variables ?? {});
    const starts = declared.map(([name, given]) => [
      name,
      Number((typeof given === "object" ? given.start : given) ?? 0),
    ]);
    const phase = firstPhase(game);
    const room = { variables: Object.fromEntries(starts), cues: [], result: null, ...(phase && { phase }) };
    const seat = { actor: null, has_actor: false, resume: "", ack: null };
    return new Mirror({ type: "welcome", ...seat, tick: -1, tick_rate: game.tick_rate, game, actors: [], room }, true);
  }

  /**
   * Builds the state of an actor that has just spawned. No event reports an actor's initial values, so they come from
   * the recording's `starts` for its kind, and from any `stats` in the command that made it join.
   */
  #spawnState({ actor, kind, name, team, tick }: Omit<Events["spawn"], "event">, stats?: object): ActorState {
    const bare = { target: null, stats: {}, actions: {}, channels: {}, skills: {}, controllers: {}, cues: [] };
    const state: ActorState = structuredClone({ ...bare, ...this.recording.starts?.[kind], actor, kind });
    for (const controller of Object.values(state.controllers)) controller.sync_time = tick / this.game.tick_rate;
    return { ...state, stats: { ...state.stats, ...stats }, ...(name && { name }), ...(team && { team }) };
  }
}
