/**
 * Moves a circular body for one tick, sliding it along walls.
 *
 * This is a port of the server's `castline.protocol.motion`. Prediction needs the two to agree to the last bit, so keep
 * the order of the arithmetic. The tests check both against protocol/vectors/motion.json.
 */

import type { Point, WallInfo } from "../types.ts";

/** How many wall contacts are resolved in one tick. */
const MOST_SLIDES = 3;
/** A move that approaches a wall by less than this counts as parallel to the wall. */
const GRAZING = 1e-12;
/** How far a body may overlap a wall. This is twice what rounding can cause in one tick. */
const DEEPEST_OVERLAP = 0.003;

// Math.hypot is avoided because its rounding differs between JavaScript engines.
const length = (x: number, y: number) => Math.sqrt(x * x + y * y);
// Velocities are rounded towards zero to a thousandth, as on the server. Adding 0 turns -0 into 0.
export const truncate = (velocity: number) => Math.trunc(velocity * 1000 * (1 + 1e-12)) / 1000 + 0;

/**
 * Returns the fraction of the move (dx, dy) after which the point (x, y) comes within `reach` of the origin. The result
 * is above 1 if the move ends before that.
 */
export function circleContact(x: number, y: number, dx: number, dy: number, reach: number): number {
  const outside = x * x + y * y - reach * reach;
  const closing = -(x * dx + y * dy);
  if (outside <= 0) return 0;
  const discriminant = closing * closing - (dx * dx + dy * dy) * outside;
  return closing > 0 && discriminant >= 0 ? outside / (closing + Math.sqrt(discriminant)) : Infinity;
}

/** A wall in the shape of a capsule: all the points within `radius` of the line segment from a to b. */
export class Wall {
  readonly radius: number;
  readonly #ax: number;
  readonly #ay: number;
  /** With `#uy`, the unit vector from a to b. */
  readonly #ux: number;
  readonly #uy: number;
  readonly #length: number;

  constructor([ax, ay, bx, by, radius]: WallInfo) {
    this.radius = radius;
    this.#ax = ax;
    this.#ay = ay;
    this.#length = length(bx - ax, by - ay);
    this.#ux = this.#length ? (bx - ax) / this.#length : 1;
    this.#uy = this.#length ? (by - ay) / this.#length : 0;
  }

  /** Returns the vector to (x, y) from the nearest point on the wall's centre line. */
  offset(x: number, y: number): Point {
    const [px, py] = [x - this.#ax, y - this.#ay];
    const along = Math.min(Math.max(px * this.#ux + py * this.#uy, 0), this.#length);
    return [px - along * this.#ux, py - along * this.#uy];
  }

  /** Returns the distance from (x, y) to the wall's surface, which is negative inside the wall. */
  gap(x: number, y: number): number {
    return length(...this.offset(x, y)) - this.radius;
  }

  /**
   * Returns the fraction of the move (dx, dy) after which a circle that starts at (x, y) touches the wall. The result
   * is above 1 if the circle does not touch the wall during the move.
   */
  contact(x: number, y: number, dx: number, dy: number, radius: number): number {
    const reach = radius + this.radius;
    const [ox, oy] = this.offset(x, y);
    if (ox * dx + oy * dy >= -GRAZING) return Infinity;
    if (ox * ox + oy * oy <= reach * reach) return 0;
    const [px, py, ux, uy] = [x - this.#ax, y - this.#ay, this.#ux, this.#uy];
    const side = py * ux - px * uy;
    const closing = (dx * uy - dy * ux) * (side < 0 ? -1 : 1);
    if (closing > 0) {
      const share = Math.max(0, Math.abs(side) - reach) / closing;
      const along = (px + share * dx) * ux + (py + share * dy) * uy;
      if (along >= 0 && along <= this.#length) return share;
    }
    // The circle misses the wall's flat side, but it may still touch one of the rounded ends.
    const far = circleContact(px - this.#length * ux, py - this.#length * uy, dx, dy, reach);
    return Math.min(circleContact(px, py, dx, dy, reach), far);
  }
}

/** Returns the velocity for a position of the movement stick. Moving diagonally is no faster than moving straight. */
export function walk([x, y]: Point, speed: number): Point {
  const scale = speed / Math.max(1, length(x, y));
  return [truncate(x * scale), truncate(y * scale)];
}

/** Returns the velocity that a body at (x, y) really has on this tick, after walls have stopped or deflected it. */
export function step(walls: Wall[], [x, y]: Point, velocity: Point, radius: number, tickRate: number): Point {
  let [dx, dy, movedX, movedY] = [velocity[0] / tickRate, velocity[1] / tickRate, 0, 0];
  for (let slide = 0; slide < MOST_SLIDES; slide++) {
    let share = 1;
    let hitWall: Wall | undefined;
    for (const wall of walls) {
      const contact = wall.contact(x + movedX, y + movedY, dx, dy, radius);
      if (contact < share) [share, hitWall] = [contact, wall];
    }
    if (!hitWall && slide === 0) return velocity;
    [movedX, movedY] = [movedX + dx * share, movedY + dy * share];
    if (!hitWall) break;
    [dx, dy] = [dx * (1 - share), dy * (1 - share)];
    const [ox, oy] = hitWall.offset(x + movedX, y + movedY);
    const distance = length(ox, oy) || 1;
    // Remove the part of the move that leads into the wall, and undo any overlap that rounding has caused.
    const pushOut = Math.max(0, radius + hitWall.radius - distance) - (dx * ox + dy * oy) / distance;
    [dx, dy] = [dx + (pushOut * ox) / distance, dy + (pushOut * oy) / distance];
  }
  const [fullSpeed, moved] = [length(...velocity), length(movedX, movedY)];
  const scale = moved * tickRate > fullSpeed ? fullSpeed / moved : tickRate;
  const [vx, vy] = [truncate(movedX * scale), truncate(movedY * scale)];
  // In a narrow corner, being pushed out of one wall could push the body through the other, so the body stops.
  const sinks = walls.some((wall) => {
    const gap = wall.gap(x + vx / tickRate, y + vy / tickRate);
    return gap < radius - DEEPEST_OVERLAP && gap < wall.gap(x, y);
  });
  return sinks ? [0, 0] : [vx, vy];
}
