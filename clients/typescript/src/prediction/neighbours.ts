/**
 * Predicts how the player's body slides round, or pushes, the solid bodies that stand near it.
 *
 * A body that walks by itself is left out, because the client cannot know where it will go. The tests check this module
 * against walks that the server recorded in protocol/vectors/leaning.json.
 */

import type { MirroredActor } from "../mirror/actor.ts";
import type { Mirror } from "../mirror/mirror.ts";
import type { Motion, Point } from "../types.ts";
import { circleContact, step, Wall } from "./motion.ts";

/** Bodies count as touching up to this multiple of their two radii. */
const TOUCHING = 1.05;
/** A body that the player pushes moves at most this multiple of the speed that their masses allow. */
const FASTEST_PUSHED = 1.1;
/** A dash carries on past a body that it meets at less than this cosine. */
const GLANCING = 0.25;

interface Neighbour {
  x: number;
  y: number;
  radius: number;
  /** The share of a push that this body takes. It is 0 if the body cannot be pushed. */
  share: number;
}

const pillar = ({ x, y, radius }: Neighbour) => new Wall([x, y, x, y, radius]);

/** The solid bodies near the player's, for one replay of the player's inputs. The replay may move them. */
export class Neighbours {
  readonly #bodies: Neighbour[] = [];
  readonly #radius: number;
  readonly #tickRate: number;

  /** Finds the bodies that a walk at `speed` could meet within `reach` of where the server last had the player. */
  constructor(mirror: Mirror, speed: number, reach: number) {
    const { game, tick } = mirror;
    const infoOf = (actor?: MirroredActor) => game.kinds[actor?.kind ?? ""]?.body;
    const solidOf = (actor: MirroredActor) => {
      const solid = infoOf(actor)?.solid;
      return solid?.unless.some((stat) => actor.stat(stat)) ? undefined : solid;
    };
    const own = mirror.actors.get(mirror.own ?? "");
    const [ownSolid, from] = [own && solidOf(own), own?.trail.latest(tick)];
    this.#radius = infoOf(own)?.radius ?? 0;
    this.#tickRate = game.tick_rate;
    if (!own || !ownSolid || !from) return;
    for (const actor of mirror.actors.values()) {
      const [info, solid] = [infoOf(actor), solidOf(actor)];
      const at = solid && actor !== own && actor.trail.latest(tick);
      if (!info || !solid || !at || Math.hypot(at.x - from.x, at.y - from.y) > reach + info.radius) continue;
      if ((solid.passes_allies || ownSolid.passes_allies) && own.team && actor.team === own.team) continue;
      const itsSpeed = typeof info.speed === "string" ? actor.stat(info.speed) : (info.speed ?? 1);
      const share = itsSpeed > 0 ? ownSolid.mass / (ownSolid.mass + solid.mass) : 0;
      if (isStillOrPushed(at, from, this.#radius + info.radius, share * speed))
        this.#bodies.push({ x: at.x, y: at.y, radius: info.radius, share });
    }
  }

  /** Returns the share of a dash's move that the player's body at `from` makes before it runs into a body. */
  shareOfDash(from: Point, [dx, dy]: Point): number {
    let share = 1;
    for (const body of this.#bodies) {
      const [x, y, reach] = [body.x - from[0], body.y - from[1], this.#radius + body.radius];
      const when = x * dx + y * dy > 0 ? circleContact(x, y, -dx, -dy, reach) : 1;
      if (when < share && (x - dx * when) * dx + (y - dy * when) * dy > GLANCING * reach * Math.hypot(dx, dy))
        share = when;
    }
    return share;
  }

  /** Returns the velocity that the player's body at `from` really has on this tick, and moves the bodies that it pushes. */
  step(walls: Wall[], from: Point, wanted: Point): Point {
    const [radius, rate] = [this.#radius, this.#tickRate];
    const pillars = (test: (body: Neighbour) => boolean) => [...walls, ...this.#bodies.filter(test).map(pillar)];
    const firm = pillars((body) => body.share === 0);
    let [vx, vy] = step(firm, from, wanted, radius, rate);
    let hasPushed = false;
    for (const body of this.#bodies) {
      const [x, y, reach] = [body.x - from[0], body.y - from[1], radius + body.radius];
      const when = circleContact(x, y, -vx / rate, -vy / rate, reach);
      if (body.share === 0 || when > 1) continue;
      // The push is along the line between the two centres at the moment when the bodies touch.
      const [lineX, lineY] = [x - (vx / rate) * when, y - (vy / rate) * when];
      const [nx, ny] = [lineX / (Math.hypot(lineX, lineY) || 1), lineY / (Math.hypot(lineX, lineY) || 1)];
      const excess = vx * nx + vy * ny - Math.max(0, x * nx + y * ny - reach) * rate;
      if (excess <= 0) continue;
      const [given, kept] = [excess * body.share, excess * (1 - body.share)];
      const others = pillars((other) => other !== body);
      const moved = step(others, [body.x, body.y], [given * nx, given * ny], body.radius, rate);
      [body.x, body.y] = [body.x + moved[0] / rate, body.y + moved[1] / rate];
      [vx, vy, hasPushed] = [vx - kept * nx, vy - kept * ny, true];
    }
    if (!hasPushed) return [vx, vy];
    // A wall or a third body may have kept a pushed body from giving way.
    const all = pillars(() => true);
    return step(all, from, [vx, vy], radius, rate);
  }
}

/** Returns whether a body stands still, or moves as it would if only the player were pushing it. */
function isStillOrPushed(body: Motion, player: Motion, reach: number, pushedSpeed: number): boolean {
  const speed = Math.hypot(body.vx, body.vy);
  const isTouching = Math.hypot(body.x - player.x, body.y - player.y) <= reach * TOUCHING;
  const isLeaving = body.vx * (body.x - player.x) + body.vy * (body.y - player.y) > 0;
  return speed === 0 || (isTouching && isLeaving && speed <= pushedSpeed * FASTEST_PUSHED);
}
