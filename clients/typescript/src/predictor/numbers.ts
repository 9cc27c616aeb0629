/** The server's arithmetic for stats, durations and angles. Keep the order of each sum, so that the results agree. */

import type { Point } from "../types.ts";

export const LARGEST = 1e15;
export const LONGEST_SECONDS = 1e7;
export const FARTHEST = 1e6;

export const clamp = (value: number, low = -LARGEST, high = LARGEST) => Math.min(Math.max(value || 0, low), high);

/** Rounds a duration up to whole ticks. */
export function ticks(seconds: number, tickRate: number): number {
  return seconds > 0 ? Math.max(1, Math.ceil(Math.min(seconds, LONGEST_SECONDS) * tickRate - 0.001)) : 0;
}

/** Whether two numbers differ by no more than a rounding error. */
export function isNear(left: number, right: number): boolean {
  const gap = Math.abs(left - right);
  return gap <= 1e-4 && (gap <= 1e-12 || gap <= 1e-9 * Math.abs(left));
}

export const isBelow = (left: number, right: number) => left < right && !isNear(left, right);

/** Returns the whole number that a value is near, or else the value. */
export const tidy = (value: number) => (isNear(value, Math.round(value)) ? Math.round(value) : value);

/** Adds two numbers. A sum that misses a whole number only by rounding becomes that number. */
export function add(left: number, right: number): number {
  const [total, a, b] = [left + right, Math.abs(left), Math.abs(right)];
  const gap = Math.abs(total - Math.round(total));
  return gap <= 1e-4 && gap <= 1e-8 * Math.min(a, b) + 1e-14 * Math.max(a, b) ? Math.round(total) : total;
}

/** Limits a stat to its bounds. A value that is near a bound becomes that bound. */
export function fit(value: number, low = -LARGEST, high = LARGEST): number {
  return isNear(value, low) ? low : isNear(value, high) ? high : clamp(value, low, high);
}

/** Wraps an angle to the range from 0 up to 360 degrees, in hundredths. */
export const asFacing = (degrees: number) => (((Math.round(degrees * 100) % 36000) + 36000) % 36000) / 100;

/** Returns the unit vector of an angle. The server uses this series, because `sin` differs between machines. */
export function direction(degrees: number): Point {
  const quarters = Math.floor(degrees / 90 + 0.5);
  const radians = ((degrees - 90 * quarters) * Math.PI) / 180;
  const square = radians * radians;
  const sine = radians * [110, 72, 42, 20, 6].reduce((inner, divisor) => 1 - (square / divisor) * inner, 1);
  let [x, y] = [Math.sqrt(1 - sine * sine), sine];
  for (let turn = 0; turn < (quarters & 3); turn++) [x, y] = [-y, x];
  return [x, y];
}

/** Returns the angle of a vector as a facing, or `otherwise` if the vector has no length. */
export function heading(x: number, y: number, otherwise: number): number {
  const [wide, high] = [Math.abs(x), Math.abs(y)];
  if (!wide && !high) return otherwise;
  const slope = high < wide ? high / wide : wide / high;
  const half = slope / (1 + Math.sqrt(1 + slope * slope));
  const series = [11, 9, 7, 5, 3, 1].reduce((inner, divisor) => 1 / divisor - half * half * inner, 0);
  let degrees = (half * series * 360) / Math.PI;
  if (high >= wide) degrees = 90 - degrees;
  if (x < 0) degrees = 180 - degrees;
  return asFacing(y < 0 ? -degrees : degrees);
}
