/**
 * Holds the stick along the path of a `go_to` command.
 *
 * A client finds no paths. It takes a new command to lead straight to its point, until the server's path arrives.
 */

import type { Point } from "../types.ts";
import type { Actor } from "./actor.ts";
import { clamp } from "./numbers.ts";
import { NEVER } from "./rules.ts";

const STICK = ["move_x", "move_y"];
const WALKING_INPUTS = [...STICK, "left", "right", "down", "up"];
/** A body this close to a point is there. */
const REACHED = 0.002;
const SECONDS_BETWEEN_LOOKS = 0.5;

const waiting = (actor: Actor, input: string) => actor.state.inputs.get(input)?.slice(1) ?? [];

/** Has an input take this value next, in place of any values that wait. */
function replace(actor: Actor, input: string, value: number): void {
  actor.state.inputs.set(input, [actor.state.inputs.get(input)?.[0] ?? 0, value]);
}

/** Begins a walk to a point, or with null ends the walk. */
export function goTo(actor: Actor, at: Point | null): void {
  if (at) for (const input of WALKING_INPUTS) replace(actor, input, 0);
  else if (actor.state.actor.walk)
    for (const input of STICK) if (!waiting(actor, input).length) replace(actor, input, 0);
  actor.state.actor.walk = at && { path: [at], due: actor.tick, speed: 0 };
}

/** Points the stick at the next point of the path if that is due. A walking key ends the walk. */
export function steer(actor: Actor): void {
  const [{ walk }, { body, rules }] = [actor.state.actor, actor];
  if (!walk || !rules.body) return;
  const speed = clamp(actor.evaluate(rules.body.speed));
  const isByHand = WALKING_INPUTS.some((input) => waiting(actor, input).some(Boolean));
  const isLetGo = STICK.some((input) => waiting(actor, input).length);
  if (!isByHand && !isLetGo && actor.tick < walk.due && speed === walk.speed) return;
  const lengthTo = ([x, y]: Point) => Math.sqrt((x - body.x) ** 2 + (y - body.y) ** 2);
  while (walk.path[0] && lengthTo(walk.path[0]) <= REACHED) walk.path.shift();
  const [next] = walk.path;
  if (isByHand || !next) {
    goTo(actor, null);
    return;
  }
  // The last stretch is walked a little more slowly, so that a tick ends just at the point.
  const exact = (lengthTo(next) / speed) * rules.tick_rate;
  const ticks = Math.min(Math.ceil(exact), Math.ceil(SECONDS_BETWEEN_LOOKS * rules.tick_rate));
  const size = speed > 0 ? lengthTo(next) * Math.max(1, ticks / exact) : Infinity;
  replace(actor, "move_x", (next[0] - body.x) / size);
  replace(actor, "move_y", (next[1] - body.y) / size);
  Object.assign(walk, { speed, due: speed > 0 ? actor.tick + ticks : NEVER });
}
