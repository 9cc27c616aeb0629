/** The client's copy of the walls: those that always stand, the closed doors, and those that effects have put up. */

import { Wall } from "../prediction/motion.ts";
import type { Events, StandingWall, Welcome } from "../types.ts";

/** The walls of one room. */
export class MirroredWalls {
  /** The closed doors and the walls that effects have put up, in order of `uid`. A change replaces the list. */
  standing: readonly StandingWall[];
  readonly #fixed: Wall[];
  /** The results of `segments` since the last change, by how many of the standing walls they include. */
  readonly #cache = new Map<number, Wall[]>();

  constructor({ game, room }: Welcome) {
    this.standing = room.walls ?? [];
    this.#fixed = (game.space?.walls ?? []).map((wall) => new Wall(wall));
  }

  apply({ change, uid, name, segments, filled, team, ends }: Events["wall"]): void {
    const standing = this.standing.filter((wall) => wall.uid !== uid);
    if (change === "up") standing.push({ uid, name, segments, ...(filled && { filled }), team, ends });
    this.standing = standing.sort((one, other) => one.uid - other.uid);
    this.#cache.clear();
  }

  /** Returns every segment that a body moves against on a tick, in the server's order. The tick may be in the future. */
  segments(tick: number): Wall[] {
    const lasting = this.standing.filter(({ ends }) => ends === null || tick < ends);
    const segments = this.#cache.get(lasting.length) ?? [
      ...this.#fixed,
      ...lasting.flatMap((wall) => wall.segments.map((segment) => new Wall(segment))),
    ];
    this.#cache.set(lasting.length, segments);
    return segments;
  }
}
