/** Draws what stands on the floor: zones, walls and doors. */

import type { Point, StandingWall } from "../../src/index.ts";
import type { Pen } from "../dom.ts";
import { COLOURS, colourOf, FONT, type Scene } from "../scene.ts";
import type { Camera } from "./camera.ts";
import { stroke } from "./drawing.ts";

/** The walls that an effect has put up fade over their last ticks, which warns of their end. */
const FADE_TICKS = 15;

function trace(pen: Pen, corners: readonly Point[]): void {
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.closePath();
}

function fill(pen: Pen, corners: readonly Point[], colour: string): void {
  pen.beginPath();
  trace(pen, corners);
  pen.fillStyle = colour;
  pen.fill();
}

/** Draws each zone as a tinted shape with a dashed edge, and its name just inside its top. */
export function drawZones(pen: Pen, scene: Scene, camera: Camera): void {
  const shapes = Object.entries(scene.game.space?.zones ?? {}).flatMap(([name, zone]) =>
    [zone, ...(zone.others ?? [])].map((shape) => ({ name, ...shape })),
  );
  for (const { name, points, radius } of shapes) {
    const pixel = 1 / camera.scale;
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    const middle = (Math.min(...xs) + Math.max(...xs)) / 2;
    camera.useWorld(pen);
    pen.beginPath();
    if (radius) pen.arc(middle, ys[0] ?? 0, radius, 0, 2 * Math.PI);
    else trace(pen, points);
    pen.fillStyle = `${COLOURS.zone}14`;
    pen.fill();
    pen.strokeStyle = `${COLOURS.zone}77`;
    pen.lineWidth = 1.5 * pixel;
    pen.setLineDash([6 * pixel, 6 * pixel]);
    pen.stroke();
    pen.setLineDash([]);
    const [left, top] = camera.toScreen(middle, Math.max(...ys) + radius);
    camera.usePixels(pen);
    pen.font = `11px ${FONT}`;
    pen.textAlign = "center";
    pen.fillStyle = `${COLOURS.zone}cc`;
    pen.fillText(name, left, top + 16);
  }
  camera.useWorld(pen);
}

/** Draws the fixed walls, each open door as a faint line, and then the closed doors and the walls that effects put up. */
export function drawWalls(pen: Pen, scene: Scene, pixel: number): void {
  const { walls = [], blocks = [], doors = [] } = scene.game.space ?? {};
  const outline = ({ segments }: Pick<StandingWall, "segments">, thinnest: number, colour: string) => {
    for (const segment of segments) stroke(pen, segment, Math.max(2 * segment[4], thinnest * pixel), colour);
  };
  for (const block of blocks) fill(pen, block, COLOURS.wall);
  outline({ segments: walls }, 3, COLOURS.wall);
  for (const door of doors) outline(door, 1, `${COLOURS.door}33`);
  for (const wall of scene.walls) {
    const colour = wall.ends === null ? COLOURS.door : wall.team ? colourOf(scene, null, wall.team) : COLOURS.shield;
    pen.globalAlpha = wall.ends === null ? 1 : Math.min(1, Math.max(0.3, (wall.ends - scene.now) / FADE_TICKS));
    if (wall.filled)
      fill(
        pen,
        wall.segments.map(([x, y]) => [x, y]),
        colour,
      );
    outline(wall, 5, colour);
  }
  pen.globalAlpha = 1;
}
