/** Draws the room from above. In a game without space, actors have no positions, so they are placed on a ring. */

import type { ActorState, Game, Point, Pose, Shape, WorldObject } from "../../src/index.ts";
import { Wall } from "../../src/prediction/motion.ts";
import { byId, type Pen, penFor } from "../dom.ts";
import { COLOURS, colourOf, drawnNow, drawnState, FONT, HEALTH_NAMES, isDead, type Scene } from "../scene.ts";
import type { Vitals } from "../story/vitals.ts";
import { Camera, type View } from "./camera.ts";
import { disc, figure, shape, stroke, tower, wagon } from "./drawing.ts";
import { Labels } from "./labels.ts";
import { Sparks } from "./sparks.ts";
import { stanceOf } from "./stances.ts";
import { drawWalls, drawZones } from "./terrain.ts";

/** The radius of a body in a game without space. */
const RING_RADIUS = 0.5;
/** A click or a tap this near to an actor picks that actor, however small it is drawn. */
const SMALLEST_CLICK_PIXELS = 24;

/** An actor, and where it is drawn on this frame. */
export interface DrawnActor extends Pose {
  state: ActorState;
  radius: number;
}

/** Returns the part of the canvas that the skill bar and the other overlays leave clear. The style sheet decides it. */
function clearView(): View {
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = byId("view");
  return { left, top, width: Math.max(1, width), height: Math.max(1, height) };
}

/** Returns the greatest distance at which one of an actor's skills can act. */
function reachOf(game: Game, { skills }: ActorState): number {
  const states = Object.keys(skills).flatMap((skill) => game.skills[skill]?.states ?? []);
  return Math.max(0, ...states.map(({ range, hit }) => range ?? hit?.length ?? 0));
}

/** Whether an actor is a thing and not a fighter: no player has its kind, and it has neither skills nor health. */
function isProp(game: Game, state: ActorState): boolean {
  const isPlayable = state.kind === game.player || state.seat !== undefined;
  return (
    !isPlayable &&
    !Object.keys(state.skills).length &&
    !Object.keys(state.stats).some((stat) => HEALTH_NAMES.test(stat))
  );
}

/** The canvas that shows one scene's floor, walls, actors and projectiles. */
export class Arena {
  readonly camera = new Camera();
  readonly sparks = new Sparks();
  /** The actors of the latest frame, by id. Clicks and aiming use these positions, which are what the player saw. */
  drawn = new Map<string, DrawnActor>();
  readonly #canvas: HTMLCanvasElement;
  readonly #scene: Scene;
  readonly #walls: Wall[];
  readonly #labels: Labels;
  #focus: Point = [0, 0];
  #reach = 0;

  constructor(canvas: HTMLCanvasElement, scene: Scene, vitals: Vitals) {
    this.#labels = new Labels(scene, this.camera, vitals);
    this.#canvas = canvas;
    this.#scene = scene;
    this.#walls = (scene.game.space?.walls ?? []).map((wall) => new Wall(wall));
  }

  /** Returns the id of the actor whose body or edge marker is nearest to a point on the canvas, if any is close. */
  actorAt([x, y]: Point): string | undefined {
    const gap = (body: DrawnActor) => {
      const marker = this.#labels.markers.get(body.state.actor);
      const [left, top] = marker ?? this.camera.toScreen(body.x, body.y);
      const reach = marker ? 0 : 1.8 * body.radius * this.camera.scale;
      return Math.hypot(left - x, top - y) / Math.max(reach, SMALLEST_CLICK_PIXELS);
    };
    return [...this.drawn.values()].filter((body) => gap(body) < 1).sort((a, b) => gap(a) - gap(b))[0]?.state.actor;
  }

  /** Returns where the player's body was drawn on the latest frame. */
  playerOnCanvas(): Point | undefined {
    const body = this.drawn.get(this.#scene.actor ?? "");
    return body && this.camera.toScreen(body.x, body.y);
  }

  /** Draws one frame. The camera follows the player, or the `inspected` actor if there is no player. */
  draw(inspected: string | undefined): void {
    const [scene, { pen, width, height }] = [this.#scene, penFor(this.#canvas)];
    const bounds = this.#layOut();
    const followed = this.drawn.get(scene.actor ?? inspected ?? "");
    if (followed) this.#focus = [followed.x, followed.y];
    const radius = scene.game.kinds[scene.game.player]?.body?.radius ?? RING_RADIUS;
    const view = clearView();
    if (followed) this.#reach = reachOf(scene.game, followed.state);
    this.camera.frame(view, bounds, { focus: this.#focus, radius, reach: this.#reach });
    pen.fillStyle = COLOURS.void;
    pen.fillRect(0, 0, width, height);
    pen.lineCap = pen.lineJoin = "round";
    if (scene.game.space) this.#drawFloor(pen, bounds, radius * 4, [width, height]);
    else this.#drawRing(pen, bounds[1][0] - 1);
    this.#drawObjects(pen, "area");
    const bodies = [...this.drawn.values()].filter((body) => this.#isInView(body, width, height));
    const target = followed?.state.target;
    for (const body of bodies) this.#drawHitShapes(pen, body);
    for (const body of bodies) this.#drawBody(pen, body, body.state.actor === target);
    this.#drawObjects(pen, "projectile");
    this.camera.usePixels(pen);
    pen.textAlign = "center";
    this.#labels.draw(pen, view, [...this.drawn.values()], [target, scene.actor, inspected]);
    this.#drawSparks(pen);
  }

  /** Fills `drawn` with this frame's positions, and returns the corners of the area that the camera may show. */
  #layOut(): [Point, Point] {
    const scene = this.#scene;
    const states = scene.actors.map((actor) => drawnState(scene, actor));
    this.drawn = new Map();
    if (scene.game.space) {
      for (const state of states) {
        const [pose, body] = [scene.pose(state.actor), scene.game.kinds[state.kind]?.body];
        if (pose && body) this.drawn.set(state.actor, { ...pose, state, radius: body.radius });
      }
      return scene.game.space.bounds;
    }
    const reach = Math.max(2.5, states.length * 0.4);
    for (const [index, state] of states.entries()) {
      const turn = Math.PI + (2 * Math.PI * index) / states.length;
      this.drawn.set(state.actor, {
        x: reach * Math.cos(turn),
        y: reach * Math.sin(turn),
        facing: 0,
        state,
        radius: RING_RADIUS,
      });
    }
    for (const body of this.drawn.values()) {
      const target = this.drawn.get(body.state.target ?? "");
      const { x, y } = target && target !== body ? target : { x: 0, y: 0 };
      body.facing = (Math.atan2(y - body.y, x - body.x) * 180) / Math.PI;
    }
    return [
      [-reach - 1, -reach - 1],
      [reach + 1, reach + 1],
    ];
  }

  #isInView({ x, y }: Pose, width: number, height: number): boolean {
    const [left, top] = this.camera.toScreen(x, y);
    return left > -150 && left < width + 150 && top > -150 && top < height + 150;
  }

  #drawFloor(pen: Pen, [low, high]: [Point, Point], spacing: number, [width, height]: Point): void {
    const { camera } = this;
    const [from, to] = [camera.toWorld(0, height), camera.toWorld(width, 0)];
    const [left, right] = [Math.max(low[0], from[0]), Math.min(high[0], to[0])];
    const [bottom, top] = [Math.max(low[1], from[1]), Math.min(high[1], to[1])];
    const pixel = 1 / camera.scale;
    camera.useWorld(pen);
    pen.fillStyle = COLOURS.floor;
    pen.fillRect(left, bottom, right - left, top - bottom);
    pen.fillStyle = "#1e2636";
    for (let x = Math.ceil(left / spacing) * spacing; x < right; x += spacing)
      pen.fillRect(x, bottom, pixel, top - bottom);
    for (let y = Math.ceil(bottom / spacing) * spacing; y < top; y += spacing)
      pen.fillRect(left, y, right - left, pixel);
    drawZones(pen, this.#scene, camera);
    drawWalls(pen, this.#scene, pixel);
  }

  /** Draws the floor of a game without space, and a line from each actor to its target. */
  #drawRing(pen: Pen, reach: number): void {
    this.camera.useWorld(pen);
    disc(pen, 0, 0, reach + 1, COLOURS.floor);
    for (const body of this.drawn.values()) {
      const target = this.drawn.get(body.state.target ?? "");
      const colour = body.state.stats.casting ? `${COLOURS.windup}88` : COLOURS.line;
      if (target) stroke(pen, [body.x, body.y, target.x, target.y], 2 / this.camera.scale, colour);
    }
  }

  #drawObjects(pen: Pen, sort: "area" | "projectile"): void {
    const [scene, pixel] = [this.#scene, 1 / this.camera.scale];
    for (const object of scene.objects) {
      const [info, colour] = [scene.game.objects[object.name], colourOf(scene, object.source, object.team)];
      if (info?.is !== sort) continue;
      this.camera.useWorld(pen, object.x, object.y, object.facing);
      if (info.is === "area" && info.pickup) this.#drawPickup(pen, object, info.length);
      else if (info.is === "area")
        shape(
          pen,
          object.region ?? info,
          colour,
          0.18,
          Math.min(1, Math.max(0, scene.now - object.started) / info.after || 1),
          pixel,
        );
      else {
        const radius = Math.max(info.radius, 3 * pixel);
        const tailLength =
          Math.min(0.08, Math.max(0, drawnNow(scene, object.source) - object.started) / scene.game.tick_rate) *
          Math.hypot(object.vx, object.vy);
        stroke(pen, [-tailLength, 0, 0, 0], radius, `${colour}66`);
        disc(pen, 0, 0, radius, colour);
        disc(pen, 0, 0, radius / 2, "#fff");
      }
    }
  }

  /** Draws a pickup as a gem with its name underneath, because a game has no other way to say what it is. */
  #drawPickup(pen: Pen, { x, y, name }: WorldObject, radius: number): void {
    disc(pen, 0, 0, radius, `${COLOURS.windup}33`);
    pen.rotate(Math.PI / 4);
    pen.fillStyle = COLOURS.windup;
    pen.fillRect(-radius / 3, -radius / 3, radius / 1.5, radius / 1.5);
    const [left, top] = this.camera.toScreen(x, y - radius);
    this.camera.usePixels(pen);
    [pen.font, pen.textAlign] = [`11px ${FONT}`, "center"];
    pen.fillText(name, left, top + 11);
  }

  /** Draws the hit area of each skill that the actor is using. The area fills up as the wind-up runs out. */
  #drawHitShapes(pen: Pen, body: DrawnActor): void {
    const scene = this.#scene;
    const now = drawnNow(scene, body.state.actor);
    for (const [name, skill] of Object.entries(body.state.skills)) {
      const isActive = skill?.phase === "active";
      if (!skill || (skill.phase !== "windup" && !isActive)) continue;
      const hit = this.sparks.hitShape(scene, body.state.actor, name, skill.state);
      const { started, ends } = skill;
      let filled = 0;
      if (isActive) filled = 1;
      else if (started !== null && ends !== null) filled = Math.min(1, Math.max(0, now - started) / (ends - started));
      if (hit)
        this.#drawHitShape(pen, body, hit, isActive ? COLOURS.active : COLOURS.windup, isActive ? 0.35 : 0.12, filled);
    }
  }

  /** Draws one hit area at an actor's pose. A ray stops at the first wall. */
  #drawHitShape(pen: Pen, { x, y, facing }: Pose, hit: Shape, colour: string, opacity: number, filled: number): void {
    const radians = (facing * Math.PI) / 180;
    const [dx, dy] = [Math.cos(radians) * hit.length, Math.sin(radians) * hit.length];
    const standing = this.#scene.walls.flatMap(({ segments }) => segments.map((segment) => new Wall(segment)));
    const walls = hit.shape === "ray" ? [...this.#walls, ...standing] : [];
    const unblocked = Math.min(1, ...walls.map((wall) => wall.contact(x, y, dx, dy, 1e-4)));
    this.camera.useWorld(pen, x, y, facing);
    shape(pen, { ...hit, length: hit.length * unblocked }, colour, opacity, filled, 1 / this.camera.scale);
  }

  #drawBody(pen: Pen, { x, y, facing, state, radius }: DrawnActor, isTarget: boolean): void {
    const scene = this.#scene;
    this.camera.useWorld(pen, x, y, facing);
    pen.scale(radius, radius);
    if (isTarget || state.statuses?.some((status) => status.shield > 0)) {
      pen.beginPath();
      pen.arc(0, 0, 1.45, 0, 2 * Math.PI);
      pen.lineWidth = 1.5 / this.camera.scale / radius;
      pen.strokeStyle = isTarget ? COLOURS.windup : COLOURS.shield;
      pen.stroke();
    }
    if (isDead(state)) pen.globalAlpha = 0.6;
    const asset = Object.values(state.controllers)[0]?.asset;
    if (scene.game.kinds[state.kind]?.body?.speed === 0 && !asset) tower(pen, colourOf(scene, state.actor, state.team));
    else if (!asset && isProp(scene.game, state))
      wagon(pen, state.team ? colourOf(scene, null, state.team) : COLOURS.door);
    else figure(pen, stanceOf(scene.game, asset, scene.clips(state.actor)), colourOf(scene, state.actor, state.team));
    pen.globalAlpha = 1;
  }

  #drawSparks(pen: Pen): void {
    pen.font = `700 16px ${FONT}`;
    for (const spark of this.sparks.at(this.#scene.now / this.#scene.game.tick_rate)) {
      const body = spark.is === "burst" ? undefined : this.drawn.get(spark.actor);
      if (spark.is === "burst") {
        this.camera.usePixels(pen);
        pen.globalAlpha = 0.6 * (1 - spark.age);
        disc(pen, ...this.camera.toScreen(...spark.at), 4 + 14 * spark.age, "#ffe2b0");
      } else if (body && spark.is === "arc") {
        const to = this.drawn.get(spark.target);
        this.camera.useWorld(pen);
        pen.globalAlpha = 1 - spark.age;
        if (to) stroke(pen, [body.x, body.y, to.x, to.y], 3 / this.camera.scale, COLOURS.shield);
      } else if (body && spark.is === "flash")
        this.#drawHitShape(pen, body, spark.shape, COLOURS.windup, 0.3 * (1 - spark.age), 1);
      else if (body && spark.is === "number") {
        const [x, y] = this.camera.toScreen(body.x, body.y + body.radius * 1.5);
        this.camera.usePixels(pen);
        pen.globalAlpha = Math.min(1, 3 * (1 - spark.age));
        pen.fillStyle = spark.colour;
        pen.fillText(spark.text, x + 20 * spark.side, y - 30 - 28 * spark.age);
      }
      pen.globalAlpha = 1;
    }
  }
}
