/**
 * Turns events into the data behind the timeline.
 *
 * Each actor has rows, called lanes: for its keys, for its waiting and refused skill requests, for each channel and for
 * each animation layer. A lane holds spans, which are the stretches of ticks that the timeline draws as bars.
 */

import type { ActorState, Events, Game, GameEvent } from "../../src/index.ts";
import { stateInfo } from "../../src/prediction/windups.ts";
import { COLOURS, skillName } from "../scene.ts";
import { explainRefusal } from "../story/refusals.ts";

/** Keys get two lanes, because one key is often pressed while another is held. */
export const KEY_LANES = ["keys", "more keys"];
/** Refusals take turns in two lanes, which leaves each label room when a key is pressed quickly. */
export const REFUSAL_LANES = ["refused", "more refused"];
export const REQUEST_LANE = "waiting";
const MISPREDICTION_LANE = "mispredicted";
const CLIP_EVENT_LANE = "clip events";
/** The lane for skills that occupy no channel. */
export const NO_CHANNEL_LANE = "no channel";

/** One bar on the timeline, from one tick to another. */
export interface Span {
  from: number;
  /** The tick on which the span ended, or Infinity while it is still open. */
  to: number;
  /** The action or skill that the span belongs to. Spans with different subjects may overlap in one lane. */
  subject: string;
  label: string;
  /** The sentence that is shown while the pointer is on the span. */
  sentence: string;
  /** The bar's colour. An empty string draws the label with no bar. */
  colour: string;
  /** For a clip, the number of ticks over which it fades in. */
  blend?: number;
}

/** The parts of a span that say how it looks. */
type Look = Pick<Span, "label" | "sentence" | "colour" | "blend">;

const PHASE_COLOURS: Record<string, string> = {
  windup: COLOURS.windup,
  active: COLOURS.active,
  recovery: COLOURS.recovery,
};
const INTERRUPTED_COLOUR = "#ff8de1";
/** Old spans are dropped only when a lane's length reaches a multiple of this, to keep adding a span cheap. */
const PRUNE_EVERY = 64;

/** The lanes of every actor in one room or recording. */
export class History {
  readonly #game: Game;
  readonly #keptTicks: number;
  readonly #actors = new Map<string, Map<string, Span[]>>();

  constructor(game: Game, keptSeconds: number) {
    this.#game = game;
    this.#keptTicks = keptSeconds * game.tick_rate;
  }

  /** Returns an actor's spans, by the name of their lane. */
  lanes(actor: string): Map<string, Span[]> {
    return this.#actors.get(actor) ?? new Map();
  }

  /** Returns a copy that takes no more events, so that a paused timeline loses nothing. */
  frozen(): History {
    const copy = new History(this.#game, Infinity);
    for (const [actor, lanes] of this.#actors)
      copy.#actors.set(actor, new Map([...lanes].map(([lane, spans]) => [lane, [...spans]])));
    return copy;
  }

  /** Opens spans for the clips and skills that an actor is already playing, when their starting events were missed. */
  startFrom(state: ActorState, tick: number): void {
    const { actor } = state;
    this.#closeAll(actor, tick);
    for (const [controller, { layers }] of Object.entries(state.controllers)) {
      for (const layer of layers)
        this.takeEvent({ ...layer, tick, event: "clip", actor, controller, transition_duration: 0 });
    }
    for (const [skill, run] of Object.entries(state.skills)) {
      if (run?.state && run.phase !== "idle")
        this.#takePhase({ ...run, state: run.state, skill, tick, event: "phase", actor });
    }
  }

  takeEvent(event: GameEvent): void {
    const { tick } = event;
    if (event.event === "action") {
      const opened = event.pressed && {
        label: event.action,
        sentence: `The action ${event.action} is pressed`,
        colour: COLOURS.key,
      };
      for (const lane of KEY_LANES) this.#switchSpan(event.actor, lane, event.action, tick, false);
      const isFree = (lane: string) =>
        !this.lanes(event.actor)
          .get(lane)
          ?.some((span) => span.to > tick);
      this.#switchSpan(event.actor, KEY_LANES.find(isFree) ?? "keys", event.action, tick, opened);
    } else if (event.event === "request") {
      this.#takeRequest(event);
    } else if (event.event === "phase") this.#takePhase(event);
    else if (event.event === "run_rejected" || event.event === "run_retimed") this.#takeMisprediction(event);
    else if (event.event === "clip") {
      const blend = event.transition_duration * this.#game.tick_rate;
      const sentence = `The clip ${event.actionclip} plays${blend ? `, and fades in over ${event.transition_duration} s` : ""}`;
      const opened = event.actionclip !== null && { label: event.actionclip, sentence, colour: COLOURS.clip, blend };
      this.#switchSpan(event.actor, `${event.controller}.${event.layer}`, "", tick, opened);
    } else if (event.event === "clip_event") {
      const sentence = `The clip ${event.clip} passes its event ${event.name}`;
      this.#addMarker(event.actor, CLIP_EVENT_LANE, tick, { label: event.name, sentence, colour: COLOURS.clip });
    } else if (event.event === "spawn" && event.was !== undefined) this.#closeAll(event.actor, tick);
    else if (event.event === "despawn") {
      if (this.#keptTicks === Infinity) this.#closeAll(event.actor, tick);
      else this.#actors.delete(event.actor);
    }
  }

  #takeRequest(event: Events["request"]): void {
    const { actor, skill, tick, outcome } = event;
    const name = skillName(this.#game, skill);
    if (outcome !== "refused") {
      const sentence = `${name} is ${outcome}, and waits for ${outcome === "queued" ? "its turn" : "its last use to end"}`;
      this.#switchSpan(actor, REQUEST_LANE, skill, tick, { label: name, sentence, colour: COLOURS.shield });
      return;
    }
    const [label, sentence] = explainRefusal(this.#game, event);
    const lastUsed = (lane: string) => this.lanes(actor).get(lane)?.at(-1)?.from ?? -Infinity;
    const lane = REFUSAL_LANES.reduce((best, other) => (lastUsed(other) < lastUsed(best) ? other : best));
    this.#addMarker(actor, lane, tick, { label, sentence, colour: COLOURS.active });
    if (!event.waiting) this.#switchSpan(actor, REQUEST_LANE, skill, tick, false);
  }

  #takeMisprediction(event: Events["run_rejected" | "run_retimed"]): void {
    const name = skillName(this.#game, event.skill);
    let look = {
      label: `${name} rejected`,
      sentence: `${name} was predicted, but did not happen`,
      colour: COLOURS.active,
    };
    if (event.event === "run_retimed") {
      const ticks = `${Math.abs(event.by)} ${Math.abs(event.by) === 1 ? "tick" : "ticks"}`;
      const sentence = `${name} started ${ticks} ${event.by > 0 ? "later" : "earlier"} than was predicted`;
      look = { label: `${name} ${event.by > 0 ? "+" : "−"}${Math.abs(event.by)}`, sentence, colour: COLOURS.windup };
    }
    this.#addMarker(event.actor, MISPREDICTION_LANE, event.tick, look);
  }

  #takePhase({ actor, skill, state, phase, tick, ends, reason }: Events["phase"]): void {
    const channels = stateInfo(this.#game, skill, state)?.occupies ?? [];
    const lanes = channels.length ? channels : [NO_CHANNEL_LANE];
    // A phase of no length is not drawn, unless it is the active phase, which marks the moment of an instant hit.
    const colour = ends === tick && phase !== "active" ? undefined : PHASE_COLOURS[phase];
    const name = skillName(this.#game, skill) + (state === skill ? "" : ` (${state})`);
    if (phase === "requested") {
      this.#switchSpan(actor, REQUEST_LANE, skill, tick, false);
      for (const lane of lanes)
        this.#addMarker(actor, lane, tick, { label: state, sentence: `${name} starts`, colour: "" });
    }
    const opened = colour !== undefined && { label: "", sentence: `${name} is in its ${phase} phase`, colour };
    for (const lane of lanes) this.#switchSpan(actor, lane, skill, tick, opened);
    if (phase !== "interrupted") return;
    const look = { label: reason ?? "", sentence: `${name} interrupted: ${reason}`, colour: INTERRUPTED_COLOUR };
    this.#addMarker(actor, lanes[0] ?? NO_CHANNEL_LANE, tick, look);
  }

  /** Ends the subject's open span in a lane, and starts the span `opened` unless that is false. */
  #switchSpan(actor: string, lane: string, subject: string, tick: number, opened: Look | false): void {
    const open = this.lanes(actor)
      .get(lane)
      ?.findLast((span) => span.subject === subject);
    if (open?.to === Infinity) open.to = tick;
    if (opened) this.#add(actor, lane, { from: tick, to: Infinity, subject, ...opened });
  }

  /** Adds a span of no length. Its subject is one that no skill or action has, so `#switchSpan` never finds it. */
  #addMarker(actor: string, lane: string, tick: number, look: Look): void {
    this.#add(actor, lane, { from: tick, to: tick, subject: "\n", ...look });
  }

  #add(actor: string, lane: string, span: Span): void {
    const lanes = this.lanes(actor);
    const spans = lanes.get(lane) ?? [];
    const isStale = ({ to }: Span) => to < span.from - this.#keptTicks;
    spans.push(span);
    lanes.set(lane, spans.length % PRUNE_EVERY ? spans : spans.filter((kept) => !isStale(kept)));
    this.#actors.set(actor, lanes);
  }

  #closeAll(actor: string, tick: number): void {
    for (const spans of this.lanes(actor).values())
      for (const span of spans) span.to = Math.min(span.to, Math.max(span.from, tick));
  }
}
