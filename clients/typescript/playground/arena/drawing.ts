/** The placeholder art. Figures, towers and hit areas are drawn at the pen's origin, facing along +x. */

import type { Shape } from "../../src/index.ts";
import type { Pen } from "../dom.ts";
import type { Stance } from "./stances.ts";

export function disc(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/** Draws a line. Its end is moved very slightly, so that a line of no length still shows as a dot. */
export function stroke(pen: Pen, [ax, ay, bx, by]: readonly number[], width: number, colour: string): void {
  pen.beginPath();
  pen.moveTo(ax ?? 0, ay ?? 0);
  pen.lineTo((bx ?? 0) + 1e-4, by ?? 0);
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke();
}

/** Draws a person with a sword, seen from above. One unit is the body's radius. */
export function figure(pen: Pen, stance: Stance, colour: string): void {
  const { rightX, rightY, leftX, leftY, blade, stride } = stance;
  disc(pen, 0, 0, 1, `${colour}22`);
  pen.beginPath();
  pen.moveTo(1.35, 0);
  pen.lineTo(1.05, 0.2);
  pen.lineTo(1.05, -0.2);
  pen.fillStyle = `${colour}99`;
  pen.fill();
  pen.globalAlpha *= 1 - 0.55 * Math.min(1, stance.down);
  pen.scale(stance.size, stance.size);
  disc(pen, 0.6 * stride, 0.35, 0.26, "#4a556f");
  disc(pen, -0.6 * stride, -0.35, 0.26, "#4a556f");
  pen.rotate(stance.twist);
  stroke(pen, [rightX, rightY, rightX + 1.9 * Math.cos(blade), rightY + 1.9 * Math.sin(blade)], 0.15, "#e8edf7");
  stroke(pen, [0, -0.6, rightX, rightY], 0.32, `${colour}bb`);
  stroke(pen, [0, 0.6, leftX, leftY], 0.32, `${colour}bb`);
  stroke(pen, [0, -0.42, 0, 0.42], 0.85 + 0.4 * stance.down, colour);
  disc(pen, rightX, rightY, 0.2, "#f3dcc4");
  disc(pen, leftX, leftY, 0.2, "#f3dcc4");
  disc(pen, 0.08 - stance.down, 0, 0.46, "#0d1017");
  disc(pen, 0.08 - stance.down, 0, 0.38, "#f3dcc4");
}

/** Draws a turret, which stands for any actor that cannot walk and has no animations. */
export function tower(pen: Pen, colour: string): void {
  disc(pen, 0, 0, 1, "#39445c");
  disc(pen, 0, 0, 0.8, "#232b3b");
  stroke(pen, [0, 0, 1.2, 0], 0.3, "#8490a8");
  disc(pen, 0, 0, 0.52, colour);
}

/** Draws a wagon, which stands for any actor that moves and is no fighter. */
export function wagon(pen: Pen, colour: string): void {
  for (const x of [-0.45, 0.45]) stroke(pen, [x, -0.65, x, 0.65], 0.35, "#4a556f");
  stroke(pen, [-0.45, 0, 0.45, 0], 1.1, colour);
  disc(pen, 0, 0, 0.3, "#232b3b");
}

/**
 * Draws the outline of a hit area, and fills the fraction `filled` of its length. `pixel` is the size of one pixel in
 * world units.
 */
export function shape(pen: Pen, area: Shape, colour: string, opacity: number, filled: number, pixel: number): void {
  const trace = (length: number) => {
    const half = ((area.angle ?? 360) * Math.PI) / 360;
    pen.beginPath();
    if (area.shape === "box" || area.shape === "ray") {
      const width = area.width ?? pixel;
      pen.rect(area.offset, -width / 2, length, width);
      return;
    }
    if (area.shape === "cone") pen.moveTo(area.offset, 0);
    pen.arc(area.offset, 0, length, -half, half);
    pen.closePath();
  };
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 1.5 * pixel;
  pen.globalAlpha = opacity;
  trace(area.length * filled);
  pen.fill();
  pen.globalAlpha = Math.min(1, opacity * 3);
  trace(area.length);
  pen.stroke();
  pen.globalAlpha = 1;
}
