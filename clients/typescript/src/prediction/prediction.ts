/**
 * Client-side prediction and reconciliation of the player's own movement.
 *
 * Waiting for the server would delay every step by a round trip. So the client keeps a list of its changes to the
 * movement inputs, each with the server tick that is expected to run it. To predict, it starts from the last position
 * that the server confirmed and replays those inputs, tick by tick, with the server's own movement code, up to the
 * moment at which a command sent now would arrive.
 *
 * No predicted position is stored. Every frame replays from the latest confirmed state, so a wrong prediction is
 * corrected as soon as the server's tick arrives. Reconciling only has to update the list: an acknowledged change gets
 * the tick that really ran it, and a change that is overdue moves to the next tick.
 *
 * This class predicts only walking. It stands in for `Forecast` when the server has sent no rules.
 */

import type { Mirror } from "../mirror/mirror.ts";
import type { ActorState, BodyInfo, Point, Pose } from "../types.ts";
import { type Wall, walk } from "./motion.ts";
import { Neighbours } from "./neighbours.ts";
import { stateInfo, type Windup } from "./windups.ts";

/** The inputs that move a body: the two axes of a stick, and four direction keys. */
export const STEERING_INPUTS = ["move_x", "move_y", "left", "right", "down", "up"];
const LONGEST_PREDICTION_SECONDS = 2;

/** One movement input taking a new value. */
interface SteeringChange {
  input: string;
  value: number;
  /** The server tick that runs the change. This is an estimate until the change is acknowledged. */
  tick: number;
  isAcked: boolean;
  /** The sequence number of the change's command, or undefined while the command is being held back. */
  seq?: number;
}

/** Returns the direction of a vector, in degrees from 0 to 360. */
const heading = (x: number, y: number) => ((Math.atan2(y, x) * 180) / Math.PI + 360) % 360;

/** The player's recent movement inputs, and the pose that they lead to. */
export class Prediction {
  /** The player's latest aim, from which the facing is predicted. */
  aim: { at?: Point; angle?: number } = {};
  readonly #mirror: Mirror;
  #changes: SteeringChange[] = [];

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
  }

  /** Records a change that the server should run on `tick`. The caller sets the result's `seq` on sending it. */
  steer(input: string, value: number, tick: number): { seq?: number } {
    const change = { input, value, tick: this.#effectiveTick(input, value, tick, this.#changes), isAcked: false };
    this.#changes.push(change);
    return change as SteeringChange;
  }

  /** Forgets the changes to an input so far, because the server has let go of that input. */
  release(input: string): void {
    this.#changes = this.#changes.filter((change) => change.input !== input);
  }

  /**
   * Updates each change's tick after a server tick has arrived, and drops the changes that newer ones have replaced.
   */
  reconcile(): void {
    const { ack, tick } = this.#mirror;
    const reconciled: SteeringChange[] = [];
    for (const change of this.#changes) {
      if (!change.isAcked) {
        change.isAcked = change.seq !== undefined && change.seq <= (ack ?? -1);
        const earliest = change.isAcked ? tick : Math.max(change.tick, tick + 1);
        change.tick = this.#effectiveTick(change.input, change.value, earliest, reconciled);
      }
      reconciled.push(change);
    }
    const isSuperseded = (change: SteeringChange, index: number) =>
      reconciled.some((later, at) => at > index && later.input === change.input && later.tick <= tick);
    this.#changes = reconciled.filter((change, index) => !isSuperseded(change, index));
  }

  /**
   * Predicts the body's pose at the tick `arrival`. Returns undefined if the player has no body, if the body is being
   * dashed or knocked back, or if its speed is an expression that only the server can evaluate.
   */
  pose(arrival: number, windups: Windup[]): Pose | undefined {
    const { game, own, tick: confirmedTick } = this.#mirror;
    const state = own === null ? undefined : this.#mirror.actors.get(own)?.state(confirmedTick);
    const info = state && game.kinds[state.kind]?.body;
    if (!state?.body || !info || info.speed === null) return undefined;
    const speedAt = (tick: number) =>
      this.#speed(
        state,
        info,
        windups.filter((windup) => windup.lands <= tick),
      );
    const { vx, vy } = state.body;
    // A body that is faster than it can walk is being moved by something other than the player's inputs.
    if (Math.hypot(vx, vy) > this.#fullSpeed(state, info) + 1e-6) return undefined;
    let { x, y } = state.body;
    const until = Math.min(arrival, confirmedTick + LONGEST_PREDICTION_SECONDS * game.tick_rate);
    const reach = info.radius * 2 + (this.#fullSpeed(state, info) * (until - confirmedTick + 1)) / game.tick_rate;
    const neighbours = new Neighbours(this.#mirror, this.#fullSpeed(state, info), reach);
    const [startX, startY] = [x, y];
    let [standing, walls]: [Wall[], Wall[]] = [[], []];
    for (let tick = confirmedTick + 1; tick - 1 < until; tick++) {
      const segments = this.#mirror.walls.segments(tick);
      if (segments !== standing)
        [standing, walls] = [segments, segments.filter((wall) => wall.gap(startX, startY) <= reach)];
      const velocity = neighbours.step(walls, [x, y], walk(this.#stick(tick), speedAt(tick)));
      // The last tick counts only in part, so that the body moves smoothly between ticks.
      const seconds = Math.min(1, until - tick + 1) / game.tick_rate;
      x += velocity[0] * seconds;
      y += velocity[1] * seconds;
    }
    return { x, y, facing: this.#facing(state, info, [x, y]) ?? state.body.facing };
  }

  /**
   * Returns the first tick, from `tick` on, at which a change can take effect after the `earlier` ones. The server
   * presses or releases an input at most once a tick, so a quick tap lasts for a whole tick.
   */
  #effectiveTick(input: string, value: number, tick: number, earlier: SteeringChange[]): number {
    const last = earlier.findLast((change) => change.input === input);
    return last ? Math.max(tick, last.tick + Number(!last.value !== !value)) : tick;
  }

  /** Returns the direction that the stick and the direction keys add up to on a tick. */
  #stick(tick: number): Point {
    const value = (input: string) =>
      this.#changes.findLast((change) => change.input === input && change.tick <= tick)?.value ?? 0;
    return [value("move_x") + value("right") - value("left"), value("move_y") + value("up") - value("down")];
  }

  /** Returns the walking speed before skills slow it. The game gives that speed as a number or as a stat's name. */
  #fullSpeed(state: ActorState, { speed }: BodyInfo): number {
    return Math.max(0, typeof speed === "string" ? (state.stats[speed] ?? 0) : (speed ?? 0));
  }

  /**
   * Returns the walking speed, scaled by the `pace` of any skill that holds, or is about to hold, the movement channel.
   * The speed is 0 while a stat such as a stun stops the body.
   */
  #speed(state: ActorState, info: BodyInfo, windups: Windup[]): number {
    if (info.stopped_by.some((stat) => state.stats[stat])) return 0;
    const channel = info.moves_with;
    if (channel === null) return this.#fullSpeed(state, info);
    const runs = [state.channels[channel], ...windups].map(
      (run) => run && stateInfo(this.#mirror.game, run.skill, run.state),
    );
    return this.#fullSpeed(state, info) * (runs.find((run) => run?.occupies.includes(channel))?.pace ?? 1);
  }

  /**
   * Predicts the facing from the locked-on target, else the aim, else the direction of walking. Returns undefined if
   * the body cannot turn or has nothing to turn towards.
   */
  #facing(state: ActorState, info: BodyInfo, [x, y]: Point): number | undefined {
    const isLocked = info.turns_with !== null && state.channels[info.turns_with];
    if (isLocked || info.stopped_by.some((stat) => state.stats[stat])) return undefined;
    const target = info.locks_on
      ? this.#mirror.actors.get(state.target ?? "")?.trail.latest(this.#mirror.tick)
      : undefined;
    const point = target ? ([target.x, target.y] as const) : this.aim.at;
    if (point) return heading(point[0] - x, point[1] - y);
    const stick = this.#stick(Infinity);
    return this.aim.angle ?? (stick[0] || stick[1] ? heading(...stick) : undefined);
  }
}
