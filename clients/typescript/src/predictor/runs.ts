/** Takes a run from its start, through its phases, to its end, and gives its effects on the way. */

import type { Actor } from "./actor.ts";
import { aimRun, prepareLaunch, shove } from "./body.ts";
import { LayerMachine } from "./layers.ts";
import { clamp, LONGEST_SECONDS, tidy } from "./numbers.ts";
import { NEVER, type Run, type SkillRule, type StateRule, type TimedPhase, type Tree, type Use } from "./rules.ts";

const PHASES: TimedPhase[] = ["windup", "active", "recovery"];

export const stateAt = (skill: SkillRule, step: number) => skill.states[step] as StateRule;

/** The runs of the predicted actor. */
export class Runs {
  readonly layers: LayerMachine[];
  /** Each function launches a projectile that waits for the next settle. */
  readonly launches: (() => void)[] = [];
  readonly #actor: Actor;

  constructor(actor: Actor) {
    this.#actor = actor;
    this.layers = actor.rules.layers.map((rule) => new LayerMachine(actor, rule));
  }

  start(skill: SkillRule, step: number, { stopped, target, point }: Use, price: [string, number][]): void {
    const [actor, state] = [this.#actor, stateAt(skill, step)];
    const speed = clamp(actor.evaluate(state.speed), 0.01, 100);
    const length = (phase: TimedPhase) => actor.ticks(actor.evaluate(state.lengths[phase]) / speed);
    const lengths = { windup: length("windup"), active: length("active"), recovery: length("recovery") };
    const timing = { started: actor.tick, ends: NEVER, lengths, speed, held: 0, pulses: 0 };
    const run: Run = { step, phase: "windup", stopped, target, point, angle: null, ...timing };
    this.#closeCombos(skill, step);
    aimRun(actor, state, run);
    actor.state.runs.set(skill.id, run);
    actor.addToBase("casting", 1);
    this.#announce(skill, run, "requested");
    for (const [stat, amount] of price) actor.addToBase(stat, -amount);
    if (step === 0) this.#beginCooldowns(skill);
    this.#give(skill, run, "while_casting", `${skill.id}/casting`);
    this.#give(skill, run, "on_start");
    for (const layer of this.layers) layer.play(skill, run);
    this.#enter(skill, run, 0);
  }

  /** Gives the run's pulses that are due, and ends its phase if that is due. */
  advance(skill: SkillRule, run: Run): void {
    const [actor, { every }] = [this.#actor, stateAt(skill, run.step)];
    while (every !== null && run.phase === "active") {
      if (run.started + actor.ticks(((run.pulses + 1) * every) / run.speed) > Math.min(actor.tick, run.ends)) break;
      run.pulses++;
      this.#give(skill, run, "on_pulse");
    }
    if (run.ends <= actor.tick) this.#moveOn(skill, run);
  }

  /** Ends a held phase, once `min_hold` has passed. A stop that comes before that phase is remembered. */
  stop(skill: SkillRule, run: Run): void {
    const state = stateAt(skill, run.step);
    run.stopped = true;
    if (run.phase !== state.held_phase) return;
    run.ends = run.started + state.min_hold;
    if (run.ends <= this.#actor.tick) this.#moveOn(skill, run);
  }

  /** Ends a run that is cancelled into the next step of its combo, which counts as a normal end. */
  finishEarly(skill: SkillRule, run: Run): void {
    this.#leavePhase(skill, run);
    this.#finish(skill, run);
  }

  cutShort(skill: SkillRule, run: Run): void {
    const { actor } = this.#actor.state;
    this.#leavePhase(skill, run);
    this.#end(skill, run, "interrupted");
    if (actor.shove?.skill === skill.id) actor.shove = null;
    this.#give(skill, run, "on_interrupt");
  }

  /** Resets the skill's combo, and those of the other skills that the combo could have gone on with. */
  #closeCombos(skill: SkillRule, step: number): void {
    const { combos, runs } = this.#actor.state;
    const fork = combos.get(skill.id)?.after;
    for (const [id, combo] of combos) {
      const isBranch = step > 0 && !runs.has(id) && combo.after[0] === fork?.[0] && combo.after[1] === fork[1];
      if (id === skill.id || isBranch) combo.step = 0;
    }
  }

  #beginCooldowns(skill: SkillRule): void {
    const [actor, { cooldowns }] = [this.#actor, this.#actor.state];
    const begin = (id: string, ends: number) => {
      if (ends > Math.max(actor.tick, cooldowns.get(id)?.[1] ?? 0)) cooldowns.set(id, [actor.tick, ends]);
    };
    begin(skill.id, this.#ownCooldownEnd(skill));
    for (const [seconds, member] of skill.groups) begin(member, actor.tick + actor.ticks(actor.evaluate(seconds)));
  }

  /** Records a use, and returns the tick from which the skill's own rate, cooldown or charges allow the next. */
  #ownCooldownEnd(skill: SkillRule): number {
    const [actor, { tick }, { beats, spent }] = [this.#actor, this.#actor, this.#actor.state];
    if (skill.rate !== null) {
      const last = beats.get(skill.id) ?? 0;
      const period = actor.rules.tick_rate / clamp(actor.evaluate(skill.rate), 1 / LONGEST_SECONDS);
      const beat = (tick - last < 1 ? last : tick) + period;
      beats.set(skill.id, beat);
      return Math.max(tick + 1, Math.ceil(beat - 0.001));
    }
    const length = actor.ticks(actor.evaluate(skill.cooldown));
    if (!skill.charges || !length) return tick + length;
    const returns = (spent.get(skill.id) ?? []).filter((back) => back > tick);
    returns.push((returns.at(-1) ?? tick) + length);
    spent.set(skill.id, returns);
    return returns.length >= skill.charges ? (returns[0] ?? 0) : 0;
  }

  #moveOn(skill: SkillRule, run: Run): void {
    this.#leavePhase(skill, run);
    this.#enter(skill, run, PHASES.indexOf(run.phase) + 1);
  }

  /** Enters the phase with this index, and passes straight through any phases that last no time. */
  #enter(skill: SkillRule, run: Run, first: number): void {
    const [{ tick }, state] = [this.#actor, stateAt(skill, run.step)];
    for (const phase of PHASES.slice(first)) {
      const hold = run.stopped ? state.min_hold : state.max_hold;
      Object.assign(run, {
        phase,
        started: tick,
        ends: tick + (phase === state.held_phase ? hold : run.lengths[phase]),
      });
      if (phase === state.held_phase && !run.stopped) run.held = null;
      this.#announce(skill, run, phase);
      if (run.ends > tick) this.#give(skill, run, `while_${phase}`, `${skill.id}/${phase}`);
      if (phase === "active") this.#give(skill, run, "on_active");
      if (run.ends > tick) return;
      run.held ??= 0;
    }
    this.#finish(skill, run);
  }

  #leavePhase(skill: SkillRule, run: Run): void {
    if (run.phase === stateAt(skill, run.step).held_phase) run.held = this.#actor.tick - run.started;
    this.#actor.release(`${skill.id}/${run.phase}`);
  }

  /** Ends the run normally, and opens the window for the next steps of its combo. */
  #finish(skill: SkillRule, run: Run): void {
    const [{ tick, state }, { next, combo_window }] = [this.#actor, stateAt(skill, run.step)];
    this.#end(skill, run, "idle");
    this.#give(skill, run, "on_end");
    for (const [id, step] of next) {
      if (!state.runs.has(id)) state.combos.set(id, { step, ends: tick + combo_window, after: [skill.id, run.step] });
    }
  }

  #end(skill: SkillRule, run: Run, phase: string): void {
    this.#actor.state.runs.delete(skill.id);
    this.#actor.addToBase("casting", -1);
    this.#actor.release(`${skill.id}/casting`);
    for (const layer of this.layers) layer.endRun(skill, run);
    this.#announce(skill, run, phase);
  }

  #announce(skill: SkillRule, run: Run, phase: string): void {
    if (skill.predicted)
      this.#actor.emit({ event: "phase", skill: skill.id, state: stateAt(skill, run.step).id, phase });
  }

  /** Gives one of the state's lists of effects. Those that have a `holder` last until that holder is released. */
  #give(skill: SkillRule, run: Run, list: string, holder?: string): void {
    const [actor, state] = [this.#actor, stateAt(skill, run.step)];
    const locals = { "self.held": (run.held ?? actor.tick - run.started) / actor.rules.tick_rate };
    const value = (tree: Tree) => actor.evaluate(tree, locals);
    for (const effect of state.effects[list] ?? []) {
      if (!value(effect.if)) continue;
      switch (effect.do) {
        case "add":
          actor.addToBase(effect.stat, value(effect.amount));
          break;
        case "set":
          actor.setBase(effect.stat, value(effect.amount));
          break;
        case "multiply":
          actor.setBase(effect.stat, tidy(actor.base(effect.stat) * value(effect.amount)));
          break;
        case "status":
          actor.giveStatus(effect, locals, holder);
          break;
        case "cleanse":
          actor.cleanse(effect.labels);
          break;
        case "dash":
        case "push":
        case "blink":
          shove(actor, skill, run, effect, locals);
          break;
        case "launch":
          this.launches.push(prepareLaunch(actor, state, run, effect, locals));
      }
    }
  }
}
