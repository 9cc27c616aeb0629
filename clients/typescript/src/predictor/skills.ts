/** Decides when the predicted actor's skills may start, wait or be interrupted. */

import type { Actor } from "./actor.ts";
import { gapTo } from "./body.ts";
import { clamp, isBelow } from "./numbers.ts";
import type { Request, SkillRule, StateRule, Use } from "./rules.ts";
import { Runs, stateAt } from "./runs.ts";

/** The skills of the predicted actor, with their channels and waiting requests. */
export class Skills {
  readonly runs: Runs;
  readonly #actor: Actor;
  #nextAge: number;

  constructor(actor: Actor) {
    this.#actor = actor;
    this.runs = new Runs(actor);
    this.#nextAge = Math.max(-1, ...[...actor.state.requests.values()].map(({ age }) => age)) + 1;
  }

  /** Returns the index of the state that is running, or else of the state that a use would start. */
  step(skill: SkillRule): number {
    const { runs, combos } = this.#actor.state;
    const combo = combos.get(skill.id);
    return runs.get(skill.id)?.step ?? (combo && this.#actor.tick <= combo.ends ? combo.step : 0);
  }

  /** Returns the ticks that are left of the skill's cooldown. */
  cooldownLeft(skill: SkillRule): number {
    return Math.max(0, (this.#actor.state.cooldowns.get(skill.id)?.[1] ?? 0) - this.#actor.tick);
  }

  /** Returns why a state cannot start now. The server answers for whatever the rules leave out. */
  blockers(skill: SkillRule, step: number, target: string | null): string[] {
    const [actor, state] = [this.#actor, stateAt(skill, step)];
    const lacks = ([stat, amount]: [string, number]) =>
      isBelow(actor.base(stat), amount) || isBelow(actor.evaluate(stat), amount);
    const gap = state.range !== null && actor.rules.body ? gapTo(actor, target) : null;
    const isTooFar = gap !== null && isBelow(Math.max(0, actor.evaluate(state.range ?? 0)), gap);
    const found = {
      blocked: actor.evaluate(skill.blocked) || actor.evaluate(state.breaks_when),
      cooldown: step === 0 && this.cooldownLeft(skill),
      cost: this.#price(state).some(lacks),
      requires: !actor.evaluate(state.requires),
      range: state.aim === "target" && (target === null || isTooFar),
      line_of_sight: false,
    };
    const told = actor.state.blockers.get(skill.id)?.filter((name) => skill.server_blockers.includes(name));
    return Object.entries(found).flatMap(([name, holds]) => (holds || told?.includes(name) ? [name] : []));
  }

  /** Whether the skill could start now with no wait, which is when a held key repeats it. */
  isReady(skill: SkillRule): boolean {
    const [{ runs, requests, actor }, step] = [this.#actor.state, this.step(skill)];
    if (runs.has(skill.id) || requests.has(skill.id) || this.#holders(stateAt(skill, step), []).length) return false;
    return !this.blockers(skill, step, actor.target ?? null).length;
  }

  /** Asks to use a skill, and returns whether it started or was left waiting. */
  use(skill: SkillRule, use: Use): boolean {
    const { runs, actor } = this.#actor.state;
    const [run, state] = [runs.get(skill.id), stateAt(skill, this.step(skill))];
    if (state.aim === "point") use.point ??= actor.aim_at ?? null;
    if (!run || this.#yields(skill, skill)) return this.#try(skill, use);
    if (skill.toggle && !run.stopped && run.phase !== "recovery") {
      this.runs.stop(skill, run);
      return false;
    }
    return state.input_buffer > 0 && this.#wait(skill, use, "buffered", state.input_buffer);
  }

  stop(skill: SkillRule): void {
    const [request, run] = [this.#actor.state.requests.get(skill.id), this.#actor.state.runs.get(skill.id)];
    if (request) request.stopped = true;
    if (run) this.runs.stop(skill, run);
  }

  /** Tries again each waiting request that no longer has to wait. */
  serve(): void {
    const { runs, requests } = this.#actor.state;
    const line = this.#actor.rules.skills.filter(({ id, cuts_in }) => requests.has(id) && (cuts_in || !runs.has(id)));
    line.sort((one, other) => {
      const theirs = this.#servingOrder(other);
      return this.#servingOrder(one).reduce((order, key, index) => order || key - (theirs[index] ?? 0), 0);
    });
    for (const skill of line) {
      const request = requests.get(skill.id);
      if (!request || !this.#canServe(skill, request)) continue;
      requests.delete(skill.id);
      this.#try(skill, request);
    }
  }

  /** Interrupts each skill that an interrupt stat or its `breaks_when` stops. Returns whether any run ended. */
  interruptBlocked(): boolean {
    let isCut = false;
    for (const skill of this.#actor.rules.skills) {
      const run = this.#actor.state.runs.get(skill.id);
      const isBroken = run && run.phase !== "recovery" && this.#actor.evaluate(stateAt(skill, run.step).breaks_when);
      if (!isBroken && !this.#actor.evaluate(skill.blocked)) continue;
      isCut ||= run !== undefined;
      this.#interrupt(skill);
    }
    return isCut;
  }

  #interrupt(skill: SkillRule): void {
    const { runs, requests, combos } = this.#actor.state;
    const [run, combo] = [runs.get(skill.id), combos.get(skill.id)];
    if (combo) combo.step = 0;
    if (run) this.runs.cutShort(skill, run);
    requests.delete(skill.id);
  }

  #price(state: StateRule): [string, number][] {
    return state.cost.map(([stat, amount]) => [stat, clamp(this.#actor.evaluate(amount))]);
  }

  /** Returns the skills, other than the `yielding` ones, whose runs hold channels that the state needs. */
  #holders(state: StateRule, yielding: SkillRule[]): SkillRule[] {
    const holders = state.occupies.map((channel) => this.#actor.holder(channel)?.[0]);
    return this.#actor.rules.skills.filter((skill) => holders.includes(skill) && !yielding.includes(skill));
  }

  /** Whether a run of `running` has a cancel window open for the skill `wanted`. */
  #yields(running: SkillRule, wanted: SkillRule): boolean {
    const [actor, run] = [this.#actor, this.#actor.state.runs.get(running.id)];
    if (!run) return false;
    const elapsed = actor.tick - run.started;
    return stateAt(running, run.step).cancels.some(
      (window) =>
        window.into === wanted.id &&
        window.phase === run.phase &&
        elapsed >= actor.ticks(window.after / run.speed) &&
        (window.for === null || elapsed <= actor.ticks((window.after + window.for) / run.speed)),
    );
  }

  /** Returns the step of `wanted` with which the combo of the running skill goes on, if it names that skill. */
  #nextStep(running: SkillRule, wanted: SkillRule): number | undefined {
    return stateAt(running, this.step(running)).next.find(([id]) => id === wanted.id)?.[1];
  }

  /** Returns the step that a use of the skill would start, and the skills whose runs it would cancel. */
  #toStart(skill: SkillRule): [number, SkillRule[]] {
    const yielding = this.#actor.rules.skills.filter((other) => this.#yields(other, skill));
    const next = yielding.map((other) => this.#nextStep(other, skill)).find((step) => step !== undefined);
    return [next ?? (yielding.includes(skill) ? 0 : this.step(skill)), yielding];
  }

  #canServe(skill: SkillRule, request: Request): boolean {
    const [step, yielding] = this.#toStart(skill);
    const state = stateAt(skill, step);
    if (this.#actor.state.runs.has(skill.id) && !yielding.includes(skill)) return false;
    if (request.waiting === "buffered") return true;
    if (skill.cooldown_window && step === 0 && this.cooldownLeft(skill)) return false;
    return state.on_conflict !== "queue" || !this.#holders(state, yielding).length;
  }

  /** The next step of a combo goes first. Then come higher priority, buffered before queued, and older before newer. */
  #servingOrder(skill: SkillRule): number[] {
    const [{ requests, combos }, step] = [this.#actor.state, this.step(skill)];
    const { waiting, age } = requests.get(skill.id) as Request;
    const after = combos.get(skill.id)?.after;
    const givesWay = after && this.#actor.skill(after[0])?.states[after[1]]?.interruptible_transition;
    const isBuffered = waiting === "buffered";
    return [isBuffered && step > 0 && !givesWay ? 0 : 1, -stateAt(skill, step).priority, isBuffered ? 0 : 1, age];
  }

  /** Starts the skill, leaves the use waiting or refuses it. Returns false only if it was refused. */
  #try(skill: SkillRule, use: Use): boolean {
    if (!skill.predicted) return false;
    const [step, yielding] = this.#toStart(skill);
    const state = stateAt(skill, step);
    const [price, blockers] = [this.#price(state), this.blockers(skill, step, use.target)];
    const queueWindow = state.on_conflict === "queue" ? state.queue_window : 0;
    if (blockers.length) {
      const left = this.cooldownLeft(skill);
      const mayWait = blockers.join() === "cooldown" && left <= skill.cooldown_window;
      return mayWait && this.#wait(skill, use, "queued", Math.max(left, queueWindow));
    }
    const holders = this.#holders(state, yielding);
    if (holders.length && state.on_conflict === "queue") return this.#wait(skill, use, "queued", queueWindow);
    const isKept = (holder: SkillRule) =>
      state.on_conflict !== "preempt" || stateAt(holder, this.step(holder)).priority >= state.priority;
    if (holders.some(isKept)) return false;
    for (const holder of holders) this.#interrupt(holder);
    this.#actor.state.requests.delete(skill.id);
    for (const other of yielding) {
      const run = this.#actor.state.runs.get(other.id);
      if (run && this.#nextStep(other, skill) !== undefined) this.runs.finishEarly(other, run);
      else this.#interrupt(other);
    }
    this.runs.start(skill, step, use, price);
    return true;
  }

  /** Queues or buffers a use. It replaces any earlier request for the skill, and keeps that one's place in line. */
  #wait(skill: SkillRule, use: Use, waiting: Request["waiting"], window: number): true {
    const { requests } = this.#actor.state;
    const age = requests.get(skill.id)?.age ?? use.age ?? this.#nextAge++;
    requests.set(skill.id, { ...use, waiting, age, closes: this.#actor.tick + window });
    return true;
  }
}
