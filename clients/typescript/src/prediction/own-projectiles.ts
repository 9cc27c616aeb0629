/**
 * Shows the projectiles that the player is predicted to have launched, and hands each over to the server's own.
 *
 * A predicted projectile is a round trip ahead of the server's, which is drawn in the present of the other objects. So
 * the server's is first drawn where the predicted one was, and flies more slowly until it is where it really is.
 */

import type { Mirror } from "../mirror/mirror.ts";
import type { Point, ShownObject, WorldObject } from "../types.ts";
import type { Launch } from "./announcements.ts";

/** The hand-over takes this many times the predicted projectile's lead, so the projectile loses a third of its speed. */
const HANDOVER_LEADS = 3;
const SHORTEST_HANDOVER_SECONDS = 0.1;

interface Handover {
  id: number;
  launch: Launch;
  /** How far the predicted projectile was from the server's on the tick `began`. */
  offset: Point;
  began: number;
  ticks: number;
}

/** The player's projectiles in one mirror. */
export class OwnProjectiles {
  readonly #mirror: Mirror;
  readonly #handovers = new Map<number, Handover>();

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
  }

  /** Has the server's object `uid` take the place of a predicted projectile. */
  replace(id: number, launch: Launch, uid: number, now: number, arrival: number): void {
    const objects = this.#mirror.objects(now);
    const [real, shown] = [objects.find((object) => object.uid === uid), this.#predicted(id, launch, arrival)];
    for (const old of this.#handovers.keys()) if (!objects.some(({ uid }) => uid === old)) this.#handovers.delete(old);
    if (!real) return;
    const wanted = Math.max(HANDOVER_LEADS * (arrival - now), SHORTEST_HANDOVER_SECONDS * this.#mirror.game.tick_rate);
    const ticks = Math.max(1, Math.min(wanted, real.ends - now));
    this.#handovers.set(uid, { id, launch, offset: [shown.x - real.x, shown.y - real.y], began: now, ticks });
  }

  /** Returns the server's objects at the moment `now`, and the predicted `launches` at the moment `arrival`. */
  objects(launches: [number, Launch][], now: number, arrival: number): ShownObject[] {
    const real = this.#mirror.objects(now).map((object) => this.#handedOver(object, now));
    return [...real, ...launches.map(([id, launch]) => this.#predicted(id, launch, arrival))];
  }

  #handedOver(object: WorldObject, now: number): ShownObject {
    const handover = this.#handovers.get(object.uid);
    if (!handover) return object;
    const { id, launch, offset, began, ticks } = handover;
    const left = Math.min(1, Math.max(0, 1 - (now - began) / ticks));
    return { ...object, ...this.#moved(launch, object, offset[0] * left, offset[1] * left), replaces: -id };
  }

  #predicted(id: number, launch: Launch, arrival: number): ShownObject {
    const { name, vx, vy, facing, tick, ends } = launch;
    const { own, actors, game } = this.#mirror;
    const seconds = Math.max(0, Math.min(arrival, ends) - tick) / game.tick_rate;
    const owner = { source: own, team: actors.get(own ?? "")?.team ?? null };
    const place = this.#moved(launch, launch, vx * seconds, vy * seconds);
    return { uid: -id, name, ...owner, ...place, vx, vy, facing, started: tick, ends, predicted: true };
  }

  /** Returns where a move ends. A projectile that walls stop waits at the wall for the server's word. */
  #moved(launch: Launch, { x, y }: { x: number; y: number }, dx: number, dy: number): { x: number; y: number } {
    const walls = launch.through_walls || !(dx || dy) ? [] : this.#mirror.walls.segments(this.#mirror.tick);
    const share = walls.reduce((least, wall) => Math.min(least, wall.contact(x, y, dx, dy, 0)), 1);
    return { x: x + dx * share, y: y + dy * share };
  }
}
