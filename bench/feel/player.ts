/**
 * Plays the plan on standard input through the TypeScript client, and prints what each frame showed.
 * `trials.py` describes the plan and the frames.
 */

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { join } from "../../clients/typescript/src/index.ts";

type Key = [at: number, input: string, value: number];
type Seat = { url: string; predict: boolean; keys: Key[] };

const plan: { seconds: number; frame: number; seats: Seat[] } = JSON.parse(readFileSync(0, "utf8"));
const players = await Promise.all(
  plan.seats.map(async ({ url, predict, keys }) => {
    return { room: await join(url, { predict }), keys, frames: [] as unknown[], pressed: [] as number[] };
  }),
);
const began = performance.now();
const seconds = () => (performance.now() - began) / 1000;
while (seconds() < plan.seconds) {
  for (const { room, keys, frames, pressed } of players) {
    const [time, [layer], pose] = [seconds(), room.clips(), room.pose()];
    frames.push([time, pose?.x, pose?.y, layer?.actionclip, layer?.playback_time, room.objects.length, room.corrected]);
    for (const [at, input, value] of keys.slice(pressed.length)) {
      if (at > time) break;
      pressed.push(seconds());
      room.input(input, value);
    }
  }
  await sleep(1000 * (plan.frame - (seconds() % plan.frame)) + 1);
}
for (const { room } of players) room.leave();
console.log(JSON.stringify(players.map(({ frames, pressed }) => ({ frames, pressed }))));
