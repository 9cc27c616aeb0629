/** The client's copy of one actor, which events keep up to date. */

import type { ActorState, Cue, Events, Game, GameEvent, LayerState, SkillState } from "../types.ts";
import { ClipTrail } from "./clip-trail.ts";
import { MirroredController } from "./controller.ts";
import { Trail } from "./trail.ts";

/** Copies a list that is sorted by `uid`, with the item of that `uid` added or replaced, or removed if `item` is null. */
export function withItem<Item extends { uid: number }>(items: Item[], uid: number | null, item: Item | null): Item[] {
  const others = items.filter((other) => other.uid !== uid);
  return item ? [...others, item].sort((a, b) => a.uid - b.uid) : others;
}

/** Copies a list of cues with a `cue` event applied. Null `data` removes the cue. */
export function withCue(cues: Cue[], { script, uid, data }: Cue): Cue[] {
  return withItem(cues, uid, data === null ? null : { script, uid, data });
}

/** One actor that the client can see. */
export class MirroredActor {
  readonly controllers: Map<string, MirroredController>;
  readonly trail: Trail;
  readonly #clipTrail: ClipTrail;
  readonly #game: Game;
  readonly #isOwn: boolean;
  readonly #state: Omit<ActorState, "skills">;
  /** The order of skills decides their slots. A plain object would move a name like "1" to the front, so this is a map. */
  readonly #skills: Map<string, SkillState>;

  /** `earlier` is any copy of the actor that this one replaces. Its trails are kept, so that nothing jumps. */
  constructor(game: Game, given: ActorState, isOwn: boolean, tick: number, earlier?: MirroredActor) {
    const { skills, ...state } = structuredClone(given);
    this.#game = game;
    this.#isOwn = isOwn;
    this.#state = state;
    this.#skills = new Map(Object.entries(skills as Record<string, SkillState>));
    const controllers = Object.entries(state.controllers);
    this.controllers = new Map(controllers.map(([name, shown]) => [name, new MirroredController(game, shown)]));
    // An actor that has changed kind may have lost its body.
    this.trail = (state.body && earlier?.trail) || new Trail(game.tick_rate);
    if (state.body) this.trail.add(tick, state.body, !earlier);
    this.#clipTrail = earlier ? earlier.#clipTrail : new ClipTrail(game);
    if (!isOwn) for (const [name, replaced] of earlier?.controllers ?? []) this.#clipTrail.keep(name, replaced, tick);
  }

  /** Returns what each layer of another actor's controller was playing when its body was where `trail.at` puts it. */
  playedAt(name: string, tick: number): LayerState[] {
    const drawn = Math.max(tick, this.trail.start);
    return (this.#clipTrail.at(name, drawn) ?? this.controllers.get(name))?.playing(drawn) ?? [];
  }

  get kind(): string {
    return this.#state.kind;
  }

  get team(): string | undefined {
    return this.#state.team;
  }

  stat(name: string): number {
    return this.#state.stats[name] ?? 0;
  }

  get pressed(): string[] {
    return Object.keys(this.#state.actions).filter((action) => this.#state.actions[action]?.pressed);
  }

  /** Returns the state that the server would show at the end of a tick, if no further event came. */
  state(tick: number): ActorState {
    const state = this.#state;
    const body = this.trail.latest(tick);
    return {
      ...state,
      stats: { ...state.stats },
      actions: { ...state.actions },
      channels: { ...state.channels },
      skills: Object.fromEntries([...this.#skills].map(([name, skill]) => [name, this.#skillAt(name, skill, tick)])),
      controllers: Object.fromEntries(
        [...this.controllers].map(([name, controller]) => [name, controller.state(tick)]),
      ),
      ...(body && { body }),
    };
  }

  /** Clears every reference to actors that have despawned. The server sends no events for these changes. */
  forget(gone: ReadonlySet<string | null>): void {
    const state = this.#state;
    for (const part of [state, ...this.#skills.values()]) if (gone.has(part.target)) part.target = null;
    if (state.statuses)
      state.statuses = state.statuses.map((status) => (gone.has(status.source) ? { ...status, source: null } : status));
  }

  apply(event: GameEvent): void {
    const state = this.#state;
    switch (event.event) {
      case "action":
        state.actions[event.action] = { pressed: event.pressed };
        break;
      case "channel":
        state.channels[event.channel] = event.holder;
        break;
      case "stat":
        state.stats[event.stat] = event.value;
        if (event.max !== undefined) state.maxima = { ...state.maxima, [event.stat]: event.max };
        break;
      case "target":
        state.target = event.target;
        break;
      case "seat":
        state.seat = { ready: event.ready, is_bot: event.is_bot };
        break;
      case "rename":
        state.name = event.name;
        break;
      case "cue":
        state.cues = withCue(state.cues, event);
        break;
      case "motion":
        this.trail.add(event.tick, event, event.placed === true);
        break;
      case "status":
        this.#applyStatus(event);
        break;
      case "clip":
        this.#aboutToChange(event)?.enter(event.tick, event.layer, event);
        break;
      case "mix":
        this.#aboutToChange(event)?.remix(event.tick, event);
        break;
      case "controller":
        this.#aboutToChange(event)?.configure(event.tick, event);
        break;
      case "skill":
        if (event.change === "removing") this.#skills.delete(event.skill);
        else this.#skills.set(event.skill, { ...this.#idle(event.skill), cooldown: null, blockers: [], waiting: null });
        break;
      default:
        this.#applyToSkill(event);
    }
  }

  /** Returns the controller that an event changes, after keeping a copy from which to draw the past. */
  #aboutToChange({ controller: name, tick }: { controller: string; tick: number }): MirroredController | undefined {
    const controller = this.controllers.get(name);
    if (controller && !this.#isOwn) this.#clipTrail.keep(name, controller, tick);
    return controller;
  }

  #applyStatus(event: Events["status"]): void {
    let kept = null;
    if ("stacks" in event) {
      const { uid, status, source, stacks, strength, shield, started, ends } = event;
      kept = { uid, status, source, stacks, strength, shield, started, ends };
    }
    this.#state.statuses = withItem(this.#state.statuses ?? [], event.uid, kept);
  }

  #applyToSkill(event: GameEvent): void {
    const skill = "skill" in event && event.skill ? this.#skills.get(event.skill) : undefined;
    if (!skill) return;
    switch (event.event) {
      case "phase":
        delete skill.combo_ends;
        if (event.phase === "idle" || event.phase === "interrupted") Object.assign(skill, this.#idle(event.skill));
        else {
          const { state, phase, ends, target, tick } = event;
          Object.assign(skill, { state, phase, ends, target, started: tick });
        }
        if (event.phase === "requested") skill.waiting = null;
        break;
      case "request":
        skill.waiting = event.waiting;
        break;
      case "cooldown":
        skill.cooldown = { started: event.tick, ends: event.ends };
        break;
      case "cooldown_kept":
        skill.cooldown = { started: event.started, ends: event.ends };
        break;
      case "combo":
        skill.state = event.state;
        if (event.ends === null) delete skill.combo_ends;
        else skill.combo_ends = event.ends;
        break;
      case "charges":
        Object.assign(skill, { charges: event.charges, recharged: event.recharged });
        break;
      case "blockers":
        skill.blockers = event.blockers;
        if (event.message === undefined) delete skill.message;
        else skill.message = event.message;
        break;
    }
  }

  #idle(skill: string): SkillState {
    const state = this.#game.skills[skill]?.states[0]?.id ?? skill;
    return { state, phase: "idle", started: null, ends: null, target: null };
  }

  /** Returns a skill's state on a tick. The server sends no event when a cooldown or a combo window runs out. */
  #skillAt(name: string, skill: SkillState, tick: number): SkillState {
    const { state, phase, started, ends, target } = skill;
    if (!this.#isOwn)
      return { ...(phase !== "idle" && state !== undefined && { state }), phase, started, ends, target };
    const { combo_ends, ...shown } = skill;
    if (shown.cooldown && tick >= shown.cooldown.ends) shown.cooldown = null;
    if (combo_ends === undefined) return shown;
    return tick <= combo_ends ? { ...shown, combo_ends } : { ...shown, ...this.#idle(name) };
  }
}
