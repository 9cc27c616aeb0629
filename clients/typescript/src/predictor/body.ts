/** Walks, turns, aims and dashes the predicted body, and launches its projectiles. */

import { truncate, walk } from "../prediction/motion.ts";
import type { Point } from "../types.ts";
import type { Actor } from "./actor.ts";
import { asFacing, clamp, direction, FARTHEST, heading } from "./numbers.ts";
import type { Run, StateRule } from "./rules.ts";

const distanceTo = ({ body }: Actor, [x, y]: Point) => Math.sqrt((x - body.x) ** 2 + (y - body.y) ** 2);
const headingTo = ({ body }: Actor, [x, y]: Point, otherwise: number) => heading(x - body.x, y - body.y, otherwise);

function placeOf(actor: Actor, other: string | null | undefined): Point | null {
  const body = other ? actor.world.body(other) : undefined;
  return body ? [body.x, body.y] : null;
}

/** Returns the distance from the actor's centre to the edge of another body, or null if that body is not known. */
export function gapTo(actor: Actor, other: string | null): number | null {
  const body = other ? actor.world.body(other) : undefined;
  return body ? Math.max(0, distanceTo(actor, [body.x, body.y]) - body.radius) : null;
}

function stick(actor: Actor): Point {
  const value = (input: string) => actor.state.inputs.get(input)?.[0] ?? 0;
  return [value("move_x") + value("right") - value("left"), value("move_y") + value("up") - value("down")];
}

/** Returns the angle to face: towards a locked-on target, or else the aim, or else the walking direction. */
function wantedFacing(actor: Actor): number {
  const { target, aim_at, aim_angle } = actor.state.actor;
  const point = (actor.rules.body?.locks_on && placeOf(actor, target)) || aim_at;
  if (point) return headingTo(actor, point, actor.body.facing);
  return aim_angle ?? heading(...stick(actor), actor.body.facing);
}

function turn(actor: Actor, facing: number): void {
  const rule = actor.rules.body;
  if (rule && !actor.evaluate(rule.stopped) && !actor.holder(rule.turns_with)) actor.body.facing = facing;
}

/** Moves the body for one tick, by its shove if it has one and otherwise by walking, and then turns it. */
export function move(actor: Actor): void {
  const { body, rules, tick } = actor;
  const { shove } = actor.state.actor;
  actor.lastMoved = tick;
  if (!rules.body) return;
  const speed = actor.evaluate(rules.body.stopped) ? 0 : clamp(actor.evaluate(rules.body.speed), 0, FARTHEST);
  const pace = actor.holder(rules.body.moves_with)?.[1].pace ?? 1;
  const wanted: Point = shove && tick <= shove.ends ? [shove.vx, shove.vy] : walk(stick(actor), speed * pace);
  [body.vx, body.vy] = actor.world.slide([body.x, body.y], wanted, tick);
  body.x += body.vx / rules.tick_rate;
  body.y += body.vy / rules.tick_rate;
  turn(actor, wantedFacing(actor));
}

/** Fixes where a new run is aimed, and turns the body that way. Until then, `run.point` is the `at` of the use. */
export function aimRun(actor: Actor, state: StateRule, run: Run): void {
  let [point, facing] = [run.point, wantedFacing(actor)];
  if (state.aim === "target") point = placeOf(actor, run.target);
  else if (state.aim === "point") point = withinReach(actor, state, point ?? placeOf(actor, run.target), facing);
  if (point) facing = headingTo(actor, point, facing);
  else if (state.aim === "movement") facing = heading(...stick(actor), facing);
  run.point = state.aim === "point" ? point : null;
  run.angle = state.aim === "movement" || (state.aim === "direction" && point) ? facing : null;
  turn(actor, facing);
}

/** Pulls an aimed point in to the skill's range and to the bounds. With no point, the aim is straight ahead. */
function withinReach(actor: Actor, state: StateRule, point: Point | null, facing: number): Point | null {
  if (!actor.rules.body) return null;
  const { x, y } = actor.body;
  const reach = state.range === null ? null : clamp(actor.evaluate(state.range), 0, FARTHEST);
  const [ux, uy] = direction(facing);
  const [dx, dy] = point ? [point[0] - x, point[1] - y] : [ux * (reach ?? 0), uy * (reach ?? 0)];
  const distance = Math.sqrt(dx * dx + dy * dy);
  const share = reach === null || distance <= reach ? 1 : reach / distance;
  const [low, high] = actor.rules.body.bounds;
  return [clamp(x + dx * share, low[0], high[0]), clamp(y + dy * share, low[1], high[1])];
}

/** Returns the direction in which a run's effects act at this moment. */
function aimOf(actor: Actor, state: StateRule, run: Run): number {
  const point = (state.aim === "target" && placeOf(actor, run.target)) || run.point;
  return point ? headingTo(actor, point, actor.body.facing) : (run.angle ?? actor.body.facing);
}

/** Starts a dash of `skill`, which stops at the run's goal. With a null `skill` it is a push, which does not. */
export function shove(actor: Actor, state: StateRule, run: Run, skill: string | null, far: number, seconds: number) {
  let distance = clamp(far, -FARTHEST, FARTHEST);
  const gap = state.aim === "target" ? gapTo(actor, run.target) : null;
  if (skill !== null && run.point) distance = Math.min(distance, distanceTo(actor, run.point));
  else if (skill !== null && gap !== null)
    distance = Math.min(distance, Math.max(0, gap - (actor.rules.body?.radius ?? 0)));
  const length = Math.max(1, actor.ticks(seconds));
  const speed = (distance * actor.rules.tick_rate) / length;
  const [ux, uy] = direction(aimOf(actor, state, run));
  // A shove that begins after this tick's move makes its first move on the next tick.
  const ends = actor.lastMoved + length;
  actor.state.actor.shove = { vx: truncate(ux * speed), vy: truncate(uy * speed), ends, skill };
}

/** A projectile that a run has given, which leaves the body at the next settle. */
export interface Shot {
  name: string;
  through_walls: boolean;
  turn: number;
  speed: number;
  range: number;
}

export function launch(actor: Actor, state: StateRule, run: Run, shot: Shot): void {
  const { name, through_walls } = shot;
  const [speed, range] = [clamp(shot.speed, 0, FARTHEST), clamp(shot.range, 0, FARTHEST)];
  if (!speed || !range) return;
  const facing = asFacing(aimOf(actor, state, run) + clamp(shot.turn, -FARTHEST, FARTHEST));
  const [ux, uy] = direction(facing);
  const motion = { x: actor.body.x, y: actor.body.y, vx: truncate(ux * speed), vy: truncate(uy * speed), facing };
  actor.emit({ event: "launch", name, through_walls, ...motion, ends: actor.tick + actor.ticks(range / speed) });
}
