/**
 * Runs the predictor from the last state that the server sent, through the commands that the server has not answered.
 *
 * Nothing that was predicted earlier is built upon. Each new tick or command has the whole stretch played again, so a
 * wrong prediction lasts only until the server's word arrives.
 */

import type { Mirror } from "../mirror/mirror.ts";
import type { Predicted } from "../predictor/actor.ts";
import { type PlayerCommand, Predictor } from "../predictor/predictor.ts";
import { applyChanges, emptyState, RULES_VERSION, type Rules } from "../predictor/rules.ts";
import type { ActorState, Motion, Pose, PredictionMessage } from "../types.ts";
import type { Command } from "../wire/connection.ts";
import { withPrediction } from "./predicted-state.ts";
import { surroundings } from "./surroundings.ts";

const LONGEST_PREDICTION_SECONDS = 2;
/** Something that happens within this long of when it was expected is the same thing, early or late. */
export const RETIMING_SECONDS = 0.3;
const PREDICTED_COMMANDS = ["input", "use", "stop", "aim", "target", "go_to"];
const AT_REST = { x: 0, y: 0, vx: 0, vy: 0, facing: 0 };

/** What the predictor expects, from the last tick that the server sent. */
export interface Outlook {
  rules: Rules;
  /** The last tick that is shown. `events` go on for a little longer, so that one which is delayed is not lost. */
  horizon: number;
  events: Predicted[];
  /** The actor at the end of the horizon's tick. */
  state: ActorState;
}

/** The rules, the state and the unanswered commands of the player's actor, and what they lead to. */
export class Forecast {
  /** Whether the server has sent rules, even if they are of a version that this client does not understand. */
  hasHeard = false;
  state = emptyState();
  #rules: Rules | undefined;
  readonly #mirror: Mirror;
  #early: PredictionMessage[] = [];
  /** The commands that await their ack, each with the tick that should run it. */
  #pending: { command: PlayerCommand; seq: number; tick: number }[] = [];
  /** The tick that should run the latest press or release. Its outcome is shown at once. */
  #lastPress = 0;
  #played: (Outlook & { bodies: Motion[] }) | undefined;

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
  }

  get rules(): Rules | undefined {
    return this.#mirror.actors.has(this.#mirror.own ?? "") ? this.#rules : undefined;
  }

  /** Takes a message, which counts once the mirror has reached its tick. */
  take(message: PredictionMessage): void {
    this.#early.push(message);
    if (message.tick <= this.#mirror.tick) this.catchUp();
  }

  /** Applies the messages that the mirror has reached. */
  catchUp(): void {
    const { tick } = this.#mirror;
    for (const { rules, state } of this.#early.filter((message) => message.tick <= tick)) {
      if (rules) {
        this.#rules = rules.version === RULES_VERSION ? rules : undefined;
        this.state = emptyState();
        this.hasHeard = true;
      }
      if (this.#rules) applyChanges(this.state, state);
    }
    this.#early = this.#early.filter((message) => message.tick > tick);
    this.#played = undefined;
  }

  /** Takes the commands that await their ack. Those that are new should run on the tick `lands`. */
  expect(unacked: (Command & { seq: number })[], lands: number): void {
    const { actors, own, game } = this.#mirror;
    const buttons = game.kinds[actors.get(own ?? "")?.kind ?? ""]?.buttons ?? [];
    const ticks = new Map(this.#pending.map(({ seq, tick }) => [seq, tick]));
    this.#pending = unacked
      .filter(({ type, skill }) => PREDICTED_COMMANDS.includes(type) && (!skill || buttons.includes(String(skill))))
      .map((command) => ({
        command: command as PlayerCommand,
        seq: command.seq,
        tick: ticks.get(command.seq) ?? lands,
      }));
    if (this.#pending.some(({ command, seq }) => command.type !== "aim" && !ticks.has(seq))) this.#lastPress = lands;
    this.#played = undefined;
  }

  /** `closed` is the last tick that a command given now can no longer reach. */
  outlook(closed: number): Outlook | undefined {
    return this.#play(closed);
  }

  /** Returns the body's pose at the moment `arrival`, or undefined if the body is not predicted. */
  pose(closed: number, arrival: number): Pose | undefined {
    const played = this.#play(closed);
    if (!played?.rules.body) return undefined;
    const { bodies, rules } = played;
    const moment = Math.max(0, Math.min(arrival - this.#mirror.tick, bodies.length - 1));
    const { x, y, vx, vy } = bodies[Math.ceil(moment)] as Motion;
    const early = (Math.ceil(moment) - moment) / rules.tick_rate;
    // The facing is that of the tick which runs an aim given now, so that the body follows the mouse with no delay.
    const { facing } = bodies[Math.min(Math.max(0, closed + 1 - this.#mirror.tick), bodies.length - 1)] as Motion;
    return { x: x - vx * early, y: y - vy * early, facing };
  }

  #play(closed: number): (Outlook & { bodies: Motion[] }) | undefined {
    const [{ rules }, mirror] = [this, this.#mirror];
    const actor = mirror.actors.get(mirror.own ?? "");
    if (!rules || !actor) return undefined;
    const latest = mirror.tick + Math.ceil(LONGEST_PREDICTION_SECONDS * rules.tick_rate);
    const horizon = Math.min(latest, Math.max(mirror.tick, closed, Math.min(this.#lastPress, closed + 1)));
    if (this.#played?.horizon === horizon) return this.#played;
    const body = actor.trail.latest(mirror.tick) ?? AT_REST;
    const predictor = new Predictor(rules, this.state, body, mirror.tick, surroundings(mirror, rules));
    const bodies = [body];
    const playTo = (last: number) => {
      for (let tick = predictor.actor.tick + 1; tick <= last; tick++) {
        // A command that is overdue can still run on the very next tick.
        const due = this.#pending.filter((pending) => Math.max(pending.tick, mirror.tick + 1) === tick);
        predictor.step(due.map(({ command }) => command));
        bodies.push({ ...predictor.actor.body });
      }
    };
    playTo(horizon);
    const state = withPrediction(actor.state(horizon), predictor);
    playTo(horizon + Math.ceil(RETIMING_SECONDS * rules.tick_rate));
    this.#played = { rules, horizon, events: predictor.actor.events, state, bodies };
    return this.#played;
  }
}
