/** Keeps a body's recent movement, so that the client can draw the body slightly in the past and interpolate. */

import type { Motion, Pose } from "../types.ts";

export const KEPT_SECONDS = 2;
/** A change of facing is spread over this many ticks. */
const TURN_TICKS = 2;

/** A stretch of movement in a straight line, from one `motion` event. The body was at `x` and `y` on `tick`. */
interface Leg extends Motion {
  tick: number;
  /**
   * When the leg began. An event gives the velocity that brought the body to its position, so the leg began one tick
   * before the event. A body that was placed jumped, and its leg begins on the event's own tick.
   */
  began: number;
}

export function moved<Moving extends Motion>(motion: Moving, seconds: number): Moving {
  return { ...motion, x: motion.x + motion.vx * seconds, y: motion.y + motion.vy * seconds };
}

/** The last few seconds of one body's movement. */
export class Trail {
  readonly #tickRate: number;
  #legs: Leg[] = [];

  constructor(tickRate: number) {
    this.#tickRate = tickRate;
  }

  /** The earliest moment that is kept. A body that has just been placed is drawn at this moment, and not before. */
  get start(): number {
    return this.#legs[0]?.began ?? -Infinity;
  }

  add(tick: number, { x, y, vx, vy, facing }: Motion, isPlaced: boolean): void {
    const oldest = tick - KEPT_SECONDS * this.#tickRate;
    while ((this.#legs[1]?.tick ?? tick) < oldest) this.#legs.shift();
    if (isPlaced) this.#legs = [];
    this.#legs.push({ x, y, vx, vy, facing, tick, began: isPlaced ? tick : tick - 1 });
  }

  /** Returns the body's motion on a tick, extrapolated from its last known velocity. */
  latest(tick: number): Motion | undefined {
    const leg = this.#legs.at(-1);
    if (!leg) return undefined;
    const { x, y, vx, vy, facing } = moved(leg, (tick - leg.tick) / this.#tickRate);
    return { x, y, vx, vy, facing };
  }

  /** Returns the body's pose at a recent moment, which may lie between two ticks. It turns the short way round. */
  at(tick: number): Pose | undefined {
    const index = Math.max(
      0,
      this.#legs.findLastIndex((leg) => leg.began <= tick),
    );
    const leg = this.#legs[index];
    if (!leg) return undefined;
    const { x, y } = moved(leg, (Math.max(tick, leg.began) - leg.tick) / this.#tickRate);
    const before = this.#legs[index - 1]?.facing ?? leg.facing;
    const turn = ((leg.facing - before + 540) % 360) - 180;
    const span = Math.min(TURN_TICKS, (this.#legs[index + 1]?.began ?? Infinity) - leg.began) || 1;
    const share = Math.min(1, Math.max(0, tick - leg.began) / span);
    return { x, y, facing: (before + turn * share + 360) % 360 };
  }
}
