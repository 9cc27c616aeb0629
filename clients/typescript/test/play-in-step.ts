/**
 * Plays through the client on a fake clock, in step with a server that tests/client/prediction/lockstep.py runs.
 *
 * Each line of input is one stretch of time, with the messages that arrive and the calls that are made in it. Each line
 * of output has what the client sent, heard and showed meanwhile.
 */

import { createInterface } from "node:readline";
import { mock, type TestContext } from "node:test";
import type { Room } from "../src/index.ts";
import { FakeServer } from "./fakes.ts";

interface Stretch {
  until: number;
  arrivals: [at: number, message: object][];
  calls: [at: number, method: string, ...args: unknown[]][];
}

const server = new FakeServer({ mock } as TestContext);
const joining = server.beginJoin(JSON.parse(process.argv[2] ?? "{}"));
let [room, now] = [undefined as Room | undefined, 0];
let output = {
  sent: server.link.sent.map((message): unknown => [0, message]),
  heard: [] as unknown[],
  frames: [] as unknown[],
};
server.link.onMessage = (message) => output.sent.push([now, message]);

function call(room: Room, method: string, args: unknown[]): void {
  if (method === "predicts") room.predicts = Boolean(args[0]);
  else if (method !== "look") Reflect.get(room, method).apply(room, args);
  else {
    const { predictedNow: moment, objects, corrected, windups } = room;
    const [state, pose, clips] = [room.predictedState(), room.pose(), room.clips()];
    const cooldowns = Object.fromEntries(Object.keys(state.skills).map((skill) => [skill, room.cooldown(skill)]));
    output.frames.push({ at: now, moment, state, pose, clips, objects, corrected, windups, cooldowns });
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { until, arrivals, calls }: Stretch = JSON.parse(line);
  while (now < until) {
    now++;
    server.wait(1);
    while (arrivals[0] && arrivals[0][0] <= now) {
      server.link.say(arrivals.shift()?.[1] ?? {});
      if (room) continue;
      room = await joining;
      room.on("*", (event) => output.heard.push({ ...event, at: now }));
    }
    for (const [at, method, ...args] of calls) if (at === now && room) call(room, method, args);
  }
  console.log(JSON.stringify(output));
  output = { sent: [], heard: [], frames: [] };
}
