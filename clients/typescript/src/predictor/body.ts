/** Walks, turns, aims and dashes the predicted body, and launches its projectiles. */

import { truncate, walk } from "../prediction/motion.ts";
import type { Point } from "../types.ts";
import type { Actor, Locals } from "./actor.ts";
import { asFacing, clamp, direction, FARTHEST, heading, tidy } from "./numbers.ts";
import type { Effect, Run, SkillRule, StateRule, Tree } from "./rules.ts";

const WIDEST_FAN = 360;
/** The degrees between neighbours in a fan that has no `spread`. */
const USUAL_FAN_STEP = 10;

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
  const shove = tick <= (actor.state.actor.shove?.ends ?? -1) ? (actor.state.actor.shove ?? undefined) : undefined;
  actor.lastMoved = tick;
  if (!rules.body) return;
  if (shove && actor.state.actor.walk) actor.state.actor.walk.due = tick;
  const speed = actor.evaluate(rules.body.stopped) ? 0 : clamp(actor.evaluate(rules.body.speed), 0, FARTHEST);
  const pace = actor.holder(rules.body.moves_with)?.[1].pace ?? 1;
  const [vx, vy] = shove ? [shove.vx, shove.vy] : walk(stick(actor), speed * pace);
  if (shove?.is_blink)
    [body.x, body.y] = actor.world.land([body.x, body.y], [vx / rules.tick_rate, vy / rules.tick_rate], tick);
  [body.vx, body.vy] = shove?.is_blink ? [0, 0] : actor.world.slide([body.x, body.y], [vx, vy], tick, shove);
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

/** Starts a shove. A dash or a blink belongs to its skill and stops at the run's goal, and a push does neither. */
export function shove(
  actor: Actor,
  skill: SkillRule,
  run: Run,
  effect: Extract<Effect, { distance: Tree }>,
  locals: Locals,
) {
  const [state, isPush] = [skill.states[run.step] as StateRule, effect.do === "push"];
  let distance = clamp(actor.evaluate(effect.distance, locals), -FARTHEST, FARTHEST);
  const gap = state.aim === "target" ? gapTo(actor, run.target) : null;
  if (!isPush && run.point) distance = Math.min(distance, distanceTo(actor, run.point));
  else if (!isPush && gap !== null) distance = Math.min(distance, Math.max(0, gap - (actor.rules.body?.radius ?? 0)));
  const length = Math.max(1, actor.ticks(actor.evaluate(effect.for, locals)));
  const speed = (distance * actor.rules.tick_rate) / length;
  const [ux, uy] = direction(aimOf(actor, state, run));
  actor.state.actor.shove = {
    vx: truncate(ux * speed),
    vy: truncate(uy * speed),
    // A shove that begins after this tick's move makes its first move on the next tick.
    ends: actor.lastMoved + length,
    skill: isPush ? null : skill.id,
    through_bodies: effect.through_bodies,
    is_blink: effect.do === "blink",
  };
}

/** Evaluates a `launch` effect, and returns the function that launches its projectiles at the next settle. */
export function prepareLaunch(
  actor: Actor,
  state: StateRule,
  run: Run,
  effect: Extract<Effect, { do: "launch" }>,
  locals: Locals,
) {
  const value = (tree: Tree, low: number, high: number) => clamp(actor.evaluate(tree, locals), low, high);
  const [speed, range] = [value(effect.speed, 0, FARTHEST), value(effect.range, 0, FARTHEST)];
  const [turn, count] = [value(effect.turn, -FARTHEST, FARTHEST), Math.floor(tidy(value(effect.count, 0, WIDEST_FAN)))];
  const width = effect.spread === null ? USUAL_FAN_STEP * (count - 1) : value(effect.spread, 0, 360);
  return () => {
    for (let index = 0; index < count && speed && range; index++) {
      const fanned = count < 2 ? 0 : width >= 360 ? (index * 360) / count : (index * width) / (count - 1) - width / 2;
      const facing = asFacing(aimOf(actor, state, run) + turn + fanned);
      const [[ux, uy], { name, through_walls }] = [direction(facing), effect];
      const motion = { x: actor.body.x, y: actor.body.y, vx: truncate(ux * speed), vy: truncate(uy * speed), facing };
      actor.emit({ event: "launch", name, through_walls, ...motion, ends: actor.tick + actor.ticks(range / speed) });
    }
  };
}
