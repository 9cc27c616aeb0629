/** The actor that is being predicted: its stats and statuses, and the expressions that read them. */

import type { Motion, Point } from "../types.ts";
import { add, clamp, fit, isBelow, isNear, ticks, tidy } from "./numbers.ts";
import {
  NEVER,
  type Rules,
  type Shove,
  type SkillRule,
  type State,
  type StateRule,
  type StatusEffect,
  type Tree,
} from "./rules.ts";

/** What the predictor asks about the rest of the room. */
export interface World {
  /**
   * Returns the velocity that the body really has on a tick, once walls and other bodies have stopped it.
   * If a body ends the `shove`, this sets the shove's `ends` to the tick.
   */
  slide(from: Point, velocity: Point, tick: number, shove?: Shove): Point;
  /** Returns where a blink by this move lands. */
  land(from: Point, move: Point, tick: number): Point;
  /** Returns where another actor's body is, if that is known. */
  body(actor: string): { x: number; y: number; radius: number } | undefined;
}

/** Something that the predictor expects to happen. */
export type Predicted = { tick: number } & Happening;
type OnLayer = { controller: string; layer: string; clip: string | null };
type Happening =
  | { event: "phase"; skill: string; state: string; phase: string }
  | ({ event: "clip"; offset: number; fade: number; speed: number; by: number | null } & OnLayer)
  | ({ event: "clip_event"; name: string; value: string | null } & OnLayer)
  | ({ event: "launch"; name: string; ends: number; through_walls: boolean } & Motion);

/** The values that only an effect has, such as `self.held`. */
export type Locals = Record<string, number>;

const OPERATORS: Record<string, (...operands: number[]) => number | boolean> = {
  "+": add,
  "-": (left, right) => add(left, -right),
  "*": (left, right) => left * right,
  "/": (left, right) => (right ? left / right : 0),
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  floor: (value) => Math.floor(tidy(value)),
  and: (left, right) => left !== 0 && right !== 0,
  or: (left, right) => left !== 0 || right !== 0,
  not: (value) => value === 0,
  "<": isBelow,
  "<=": (left, right) => left < right || isNear(left, right),
  ">": (left, right) => left > right && !isNear(left, right),
  ">=": (left, right) => left > right || isNear(left, right),
  "==": isNear,
  "!=": (left, right) => !isNear(left, right),
  if: (condition, then, otherwise) => (condition ? then : otherwise),
  table: (index, ...table) => table[clamp(Math.floor(tidy(index)), 1, table.length) - 1] ?? 0,
};

/** What all the parts of the predictor share. They change `state` and `body` in place, and add to `events`. */
export class Actor {
  readonly rules: Rules;
  readonly state: State;
  readonly body: Motion;
  readonly world: World;
  readonly events: Predicted[] = [];
  tick: number;
  /** The last tick on which the body has had its move. */
  lastMoved: number;

  constructor(rules: Rules, state: State, body: Motion, tick: number, world: World) {
    this.rules = rules;
    this.state = structuredClone(state);
    this.body = { ...body };
    this.tick = this.lastMoved = tick;
    this.world = world;
  }

  emit(event: Happening): void {
    this.events.push({ tick: this.tick, ...event });
  }

  ticks(seconds: number): number {
    return ticks(seconds, this.rules.tick_rate);
  }

  skill(id: string): SkillRule | undefined {
    return this.rules.skills.find((skill) => skill.id === id);
  }

  /** Returns the running skill that holds a channel, and its state. */
  holder(channel: string | null): [SkillRule, StateRule] | undefined {
    for (const skill of this.rules.skills) {
      const state = skill.states[this.state.runs.get(skill.id)?.step ?? -1];
      if (channel !== null && state?.occupies.includes(channel)) return [skill, state];
    }
    return undefined;
  }

  evaluate(tree: Tree, locals: Locals = {}): number {
    if (typeof tree === "number") return tree;
    if (typeof tree === "string") return this.#read(tree, locals);
    const [operator, ...operands] = tree;
    if (operator !== "has")
      return Number(OPERATORS[operator]?.(...operands.map((each) => this.evaluate(each, locals))));
    const named = this.state.actor.statuses.filter((status) => status.labels.includes(String(operands[0])));
    return named.reduce((stacks, status) => stacks + status.stacks, 0);
  }

  base(stat: string): number {
    return this.state.stats.get(stat)?.[0] ?? 0;
  }

  /** Sets a stat's base, and starts or stops its regeneration and its trigger's window. */
  setBase(stat: string, wanted: number): void {
    const { stats, regens, lapses } = this.state;
    const entry = stats.get(stat);
    if (!entry) return;
    const [before, low, high] = entry;
    const base = fit(wanted, low, high);
    entry[0] = base;
    const regen = this.rules.regens.find((rule) => rule.stat === stat);
    if (regen && base === (regen.drains ? low : high)) regens.delete(stat);
    else if (regen && (!regens.has(stat) || (regen.after && (regen.drains ? base > before : base < before))))
      regens.set(stat, [this.tick + regen.after, 0]);
    const window = this.triggerWindow(stat);
    if (window !== undefined && base) lapses.set(stat, this.tick + window);
    else lapses.delete(stat);
  }

  addToBase(stat: string, amount: number): void {
    this.setBase(stat, add(this.base(stat), clamp(amount)));
  }

  triggerWindow(stat: string): number | undefined {
    return this.rules.triggers.find(([name]) => name === stat)?.[1];
  }

  /** Regenerates stats, and ends the triggers and statuses whose time is up. */
  runTimers(): void {
    for (const { stat, add: amount, every } of this.rules.regens) {
      for (;;) {
        const timer = this.state.regens.get(stat);
        if (!timer || timer[0] + this.ticks((timer[1] + 1) * every) > this.tick) break;
        timer[1]++;
        this.addToBase(stat, this.evaluate(amount));
      }
    }
    for (const [stat, lapses] of this.state.lapses) if (lapses <= this.tick) this.setBase(stat, 0);
    this.release("");
  }

  /** Adds or renews a status. With a `holder`, the status lasts until `release` is called with that holder. */
  giveStatus(effect: StatusEffect, locals: Locals, holder?: string): void {
    const { statuses } = this.state.actor;
    const old = statuses.find(({ status }) => status !== null && status === effect.status);
    const { status: name, labels, tags } = effect;
    const status = old ?? { status: name, labels, tags, stacks: 0, ends: -1, holders: [], modifiers: [] };
    // A renewal does not build on the modifiers that it replaces.
    const { modifiers } = status;
    status.modifiers = [];
    const added = Math.floor(tidy(this.evaluate(effect.stacks, locals)));
    const stacks = Math.min(effect.max_stacks, status.stacks + added);
    const own = { ...locals, "self.stacks": stacks, "self.strength": this.evaluate(effect.strength, locals) };
    const seconds = effect.for === null || holder ? null : this.evaluate(effect.for, own);
    if (stacks <= 0 || (seconds !== null && !(seconds > 0))) {
      status.modifiers = modifiers;
      return;
    }
    const ends = seconds === null ? NEVER : this.tick + this.ticks(seconds);
    if (holder) status.holders.push(holder);
    else status.ends = effect.keeps_best ? Math.max(status.ends, ends) : ends;
    status.stacks = stacks;
    status.modifiers = effect.modifiers.map(([stat, how, amount]) => [stat, how, clamp(this.evaluate(amount, own))]);
    if (!old) statuses.push(status);
  }

  /** Lets go of the statuses that `holder` kept on, and ends those that nothing holds and whose time is up. */
  release(holder: string): void {
    const { actor } = this.state;
    for (const status of actor.statuses) status.holders = status.holders.filter((other) => other !== holder);
    actor.statuses = actor.statuses.filter((status) => status.holders.length || status.ends > this.tick);
  }

  /** Ends the statuses that have any of these labels, or all with null. A modifier that a run holds stays. */
  cleanse(labels: string[] | null): void {
    const { actor } = this.state;
    actor.statuses = actor.statuses.filter(
      (status) =>
        (!status.labels.length && status.holders.length) ||
        (labels && !status.tags.some((tag) => labels.includes(tag))),
    );
  }

  #read(name: string, locals: Locals): number {
    const entry = this.state.stats.get(name);
    if (entry) return this.#value(name, ...entry);
    const { x, y, vx, vy, facing } = this.body;
    const velocity = Math.sqrt(vx * vx + vy * vy);
    const ofBody = { "self.x": x, "self.y": y, "self.facing": facing, "self.velocity": velocity };
    const values: Locals = { ...ofBody, "self.moving": Number(velocity > 0), ...locals };
    return name.startsWith("self.") ? (values[name] ?? 0) : 0;
  }

  #value(stat: string, base: number, low?: number, high?: number): number {
    let [added, factor] = [0, 1];
    for (const status of this.state.actor.statuses) {
      for (const [name, operation, amount] of status.modifiers) {
        if (name === stat && operation === "multiply") factor *= amount;
        else if (name === stat) added = add(added, amount);
      }
    }
    return !added && factor === 1 ? base : fit(tidy(add(base, added) * factor), low, high);
  }
}
