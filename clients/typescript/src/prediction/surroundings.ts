/** Answers the predictor's questions about walls and other bodies, from what the mirror holds. */

import type { Mirror } from "../mirror/mirror.ts";
import type { World } from "../predictor/actor.ts";
import type { Rules } from "../predictor/rules.ts";
import type { Point, WallInfo } from "../types.ts";
import { step, Wall } from "./motion.ts";
import { Neighbours } from "./neighbours.ts";

/** A body that walks along a wall may have sunk this far into it, and must still be able to blink along that wall. */
const SUNK = 0.003;
/** The walls near the body are picked out with this many ticks' moves to spare, so that they are not picked often. */
const SPARE_MOVES = 20;
/** Solid bodies count if the body could reach them within this time. */
const NEIGHBOURHOOD_SECONDS = 1.5;

/** Returns whether the point `to` is inside a closed line of walls, such as a box, that `from` is outside of. */
function isShutIn(fixed: WallInfo[], to: Point, from: Point): boolean {
  let line: WallInfo[] = [];
  return fixed.some((wall) => {
    const last = line.at(-1);
    line = last?.[2] === wall[0] && last[3] === wall[1] ? line : [];
    line.push(wall);
    if (line[0]?.[0] !== wall[2] || line[0][1] !== wall[3]) return false;
    const closed = line.splice(0);
    const crossings = ([x, y]: Point) =>
      closed.filter(([ax, ay, bx, by]) => ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)).length;
    return crossings(to) % 2 === 1 && crossings(from) % 2 === 0;
  });
}

/** Returns the farthest point of a blink at which a body has room. The last four `fixed` walls are the arena's sides. */
export function blinkLanding(walls: Wall[], fixed: WallInfo[], [x, y]: Point, [dx, dy]: Point, radius: number): Point {
  const bounds = fixed.slice(-4).map((wall) => new Wall(wall));
  const contacts = (among: Wall[]) => among.map((wall) => wall.contact(x, y, dx, dy, radius));
  const inside = Math.min(1, ...contacts(bounds));
  const shares = [inside, ...contacts(walls).filter((share) => share < inside)].sort((one, other) => other - one);
  const points = shares.map((share): Point => [x + dx * share, y + dy * share]);
  const hasRoom = (point: Point) => walls.every((wall) => wall.gap(...point) >= radius - SUNK);
  return points.find((point) => hasRoom(point) && !isShutIn(fixed, point, [x, y])) ?? [x, y];
}

/** Makes the world for one run of the predictor. That run may push the solid bodies in it about. */
export function surroundings(mirror: Mirror, rules: Rules): World {
  const [radius, rate] = [rules.body?.radius ?? 0, rules.tick_rate];
  let near = { among: [] as Wall[], walls: [] as Wall[], x: 0, y: 0, reach: -1 };
  let neighbours: Neighbours | undefined;
  return {
    slide([x, y], velocity, tick, shove) {
      const [among, speed] = [mirror.walls.segments(tick), Math.hypot(...velocity)];
      const needed = 2 * radius + speed / rate;
      if (among !== near.among || Math.hypot(x - near.x, y - near.y) + needed > near.reach) {
        const reach = needed + (SPARE_MOVES * speed) / rate;
        near = { among, walls: among.filter((wall) => wall.gap(x, y) <= reach), x, y, reach };
      }
      const alone = () => step(near.walls, [x, y], velocity, radius, rate);
      if (!speed || shove?.through_bodies) return alone();
      neighbours ??= new Neighbours(mirror, speed, 2 * radius + speed * NEIGHBOURHOOD_SECONDS);
      if (!shove || shove.skill === null) return neighbours.step(near.walls, [x, y], velocity);
      const [vx, vy] = alone();
      const share = neighbours.shareOfDash([x, y], [vx / rate, vy / rate]);
      if (share < 1) shove.ends = tick;
      return [vx * share, vy * share];
    },
    land(from, move, tick) {
      return blinkLanding(mirror.walls.segments(tick), mirror.game.space?.walls ?? [], from, move, radius);
    },
    body(id) {
      const actor = mirror.actors.get(id);
      const at = actor?.trail.latest(mirror.tick);
      return at && { x: at.x, y: at.y, radius: mirror.game.kinds[actor?.kind ?? ""]?.body?.radius ?? 0 };
    },
  };
}
