/**
 * Plays the player's own actor on from a state that the server sent, one tick at a time.
 *
 * This folder is a port of the part of the server's tick that one actor's skills need. It does no I/O and reads no
 * clock. docs/reference/predictor.md specifies it, and protocol/vectors/prediction.json holds it to the server.
 */

import type { Motion, Point } from "../types.ts";
import { Actor, type World } from "./actor.ts";
import { move } from "./body.ts";
import { asFacing } from "./numbers.ts";
import type { Rules, SkillRule, State } from "./rules.ts";
import { Skills } from "./skills.ts";
import { goTo, steer } from "./walking.ts";

const MOST_QUEUED_VALUES = 4;

/** A command of the player's that bears on the prediction, as it is sent to the server. */
export type PlayerCommand =
  | { type: "input"; input: string; value: number }
  | { type: "use"; skill: string; target?: string | null; at?: Point }
  | { type: "stop"; skill: string }
  | { type: "aim"; at?: Point; angle?: number }
  | { type: "go_to"; at: Point | null }
  | { type: "target"; target: string | null };

/** An action on one tick. */
interface Polled {
  rule: Rules["actions"][number];
  held: { value: number; used: string[] };
  value: number;
  isTriggered: boolean;
  isReleased: boolean;
}

/** One prediction of the player's actor. Make a new one to start again from a newer state. */
export class Predictor {
  readonly actor: Actor;
  readonly skills: Skills;

  /** `state` and `body` are the actor's at the end of `tick`. They are copied, and not changed. */
  constructor(rules: Rules, state: State, body: Motion, tick: number, world: World) {
    this.actor = new Actor(rules, state, body, tick, world);
    this.skills = new Skills(this.actor);
  }

  /** Runs the next tick, with the commands that reach the server in time for it. */
  step(commands: PlayerCommand[]): void {
    const { actor, skills } = this;
    actor.tick++;
    const orders = commands.flatMap((command) => this.#take(command) ?? []);
    actor.runTimers();
    this.#settle();
    for (const skill of actor.rules.skills) {
      const run = actor.state.runs.get(skill.id);
      if (run) skills.runs.advance(skill, run);
    }
    skills.serve();
    steer(actor);
    this.#runActions();
    for (const order of orders) order();
    skills.serve();
    for (const [id, { closes }] of actor.state.requests) if (closes <= actor.tick) actor.state.requests.delete(id);
    move(actor);
    this.#settle();
    const triggers = skills.runs.layers.flatMap((layer) => layer.update());
    for (const trigger of triggers) actor.setBase(trigger, 0);
    if (triggers.length) this.#settle();
  }

  /** Takes a command in. For a `use` or a `stop`, it returns the function that carries the command out later. */
  #take(command: PlayerCommand): (() => void) | undefined {
    const { actor, inputs } = this.actor.state;
    if (command.type === "input") {
      const [value = 0, ...line] = inputs.get(command.input) ?? [];
      // The waiting values alternate between on and off, and a full line drops one whole tap.
      if (line.length && !line.at(-1) === !command.value) line.pop();
      if (line.push(command.value) > MOST_QUEUED_VALUES) line.splice(0, 2);
      inputs.set(command.input, [value, ...line]);
    } else if (command.type === "aim") {
      actor.aim_at = command.at ?? null;
      actor.aim_angle = command.angle === undefined ? null : asFacing(command.angle);
    } else if (command.type === "target") actor.target = command.target;
    else if (command.type === "go_to") goTo(this.actor, command.at);
    else {
      const skill = this.actor.skill(command.skill);
      if (skill && command.type === "use") {
        const { target = actor.target ?? null, at = null } = command;
        return () => this.skills.use(skill, { stopped: false, target, point: at });
      }
      if (skill) {
        return () => {
          this.skills.stop(skill);
          this.skills.serve();
        };
      }
    }
    return undefined;
  }

  /** Launches the projectiles that wait, and interrupts blocked skills, until neither leads to any more. */
  #settle(): void {
    do for (const launch of this.skills.runs.launches.splice(0)) launch();
    while (this.skills.interruptBlocked());
  }

  /** Takes the inputs' next values, and stops and uses the skills of the actions that those release and press. */
  #runActions(): void {
    const { actor, skills } = this;
    for (const values of actor.state.inputs.values()) {
      // An input flips at most once a tick. If the first waiting value does not flip it, the next is taken too.
      if (values.length > 1 && !values.shift() === !values[0] && values.length > 1) values.shift();
    }
    const polled = actor.rules.actions.map((rule) => this.#poll(rule));
    for (const { rule, held, value } of polled) {
      // Releasing the key does not clear a trigger.
      if (value !== held.value && rule.stat !== null && (value || actor.triggerWindow(rule.stat) === undefined))
        actor.setBase(rule.stat, value);
      held.value = value;
    }
    const skillsOf = (ids: string[]) => ids.flatMap((id): SkillRule | [] => actor.skill(id) ?? []);
    for (const { held, isReleased } of polled) {
      if (isReleased) for (const skill of skillsOf(held.used.splice(0))) skills.stop(skill);
    }
    skills.serve();
    for (const { rule, held, value, isTriggered } of polled) {
      for (const skill of value ? skillsOf(rule.skills) : []) {
        if (!isTriggered && !(skill.auto_repeat && skills.isReady(skill))) continue;
        const isUsed = skills.use(skill, { stopped: false, target: actor.state.actor.target ?? null, point: null });
        if (isUsed && !skill.toggle && !held.used.includes(skill.id)) held.used.push(skill.id);
      }
    }
  }

  #poll(rule: Polled["rule"]): Polled {
    const { actions, inputs } = this.actor.state;
    const values = rule.inputs.map((input) => inputs.get(input)?.[0] ?? 0);
    const strongest = values.reduce((best, value) => (Math.abs(value) > Math.abs(best) ? value : best), 0);
    const [was, valid] = [actions.get(rule.name), this.actor.evaluate(rule.valid) !== 0];
    const held = { valid, value: was?.value ?? 0, used: was?.used ?? [] };
    if (strongest) actions.set(rule.name, held);
    else actions.delete(rule.name);
    const isReleased = was !== undefined && (valid ? !strongest : was.valid);
    return { rule, held, value: valid ? strongest : 0, isTriggered: valid && strongest !== 0 && !was, isReleased };
  }
}
