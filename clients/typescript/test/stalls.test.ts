/** Tests what the client does about a stalled link or server, and when it shows what other actors do. */

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { JoinOptions } from "../src/index.ts";
import { FakeServer, welcomeOf } from "./fakes.ts";

const ME = "guest-1";

/** Joins a recorded match on tick 100, in which the actor `bo` is a copy of the player's. */
async function joined(context: TestContext, match: string, options: JoinOptions = {}) {
  const server = new FakeServer(context);
  const recorded = welcomeOf(match);
  const other = { ...recorded.actors.find(({ actor }) => actor === ME), actor: "bo" } as never;
  const welcome = { ...recorded, tick: 100, actors: [...recorded.actors, other] };
  const room = await server.join(welcome, options);
  const tick = (tick: number, events: object[] = [], more = {}) =>
    server.link.say({ type: "tick", tick, events, ...more });
  return { server, room, welcome, tick };
}

test("another actor's clips and events wait for its body, even if its whole state comes again", async (context) => {
  const { server, room, tick } = await joined(context, "duel", { interpolation: 0.2 });
  const heard: string[] = [];
  room.on("*", ({ event, actor }) => heard.push(`${actor} ${event}`));
  const clip = { ...room.clips()[0], event: "clip", controller: "body", actionclip: "smash", playback_time: 0 };
  server.wait(1000);
  tick(130, [
    { ...clip, actor: "bo" },
    { ...clip, actor: ME },
  ]);
  server.wait(100);
  tick(133, [], { actors: [room.state("bo", 133)] });
  server.wait(95);
  assert.deepEqual([heard, room.clips("bo")[0]?.actionclip], [[`${ME} clip`], "idle"]);
  server.wait(55);
  const { actionclip, playback_time = NaN } = room.clips("bo")[0] ?? {};
  assert.deepEqual([heard[1], actionclip, Math.round(playback_time * 1000)], ["bo clip", "smash", 50]);
  tick(137, [
    { ...clip, actor: "bo" },
    { event: "despawn", actor: "bo" },
  ]);
  assert.deepEqual(heard.slice(2), ["bo clip", "bo despawn"]);
});

test("a body whose keys the server released is not predicted to walk before they arrive again", async (context) => {
  const { server, room, tick } = await joined(context, "shooter");
  server.wait(200);
  server.link.say({ type: "pong", id: 1 });
  room.input("right");
  server.wait(100);
  tick(109, [], { ack: 1 });
  server.link.say({ type: "released" });
  const { corrected } = room;
  for (let number = 110; number <= 114; number++) {
    server.wait(33);
    tick(number);
  }
  assert.equal(room.corrected, corrected);
});

test("a tap given while the link is down lapses, but a held key and a message do not", async (context) => {
  const { server, room, welcome } = await joined(context, "duel");
  server.link.listener.closed(1006);
  for (const value of [1, 0]) room.input("attack", value);
  for (const value of [1, 0, 1]) room.input("guard", value);
  room.use("dash");
  room.send("chat");
  server.wait(4000);
  room.input("run");
  server.link.listener.opened();
  server.link.say(welcome);
  const sent = server.link.commands.map(({ type, input = type, value }) => `${input} ${value ?? ""}`);
  assert.deepEqual(sent, ["attack 0", "guard 0", "message ", "run 1", "guard 1"]);
  assert.deepEqual(
    server.link.sent.flatMap(({ seq }) => seq ?? []),
    [1, 2, 3, 4, 5, 6, 7, 8, 9],
  );
});

test("a press says when it expires, and one that lapsed is sent again only if it is still held", async (context) => {
  const { server, room } = await joined(context, "duel");
  server.wait(3010);
  for (const value of [1, 0]) room.input("attack", value);
  room.input("guard");
  for (const seq of [1, 3]) server.link.say({ type: "lapsed", seq });
  const sent = server.link.commands.map(({ input, expires = "never" }) => `${input} ${expires}`);
  assert.deepEqual(sent, ["attack 220", "attack never", "guard 220", "guard never"]);
});

test("the clock steps back after a stall of the server, but not after one of the link", async (context) => {
  const { server, room, tick } = await joined(context, "duel");
  server.wait(3000);
  for (const number of [101, 150, 190]) tick(number);
  assert.equal(room.tick, 190);
  server.wait(3000);
  tick(191);
  server.wait(101);
  tick(194);
  assert.equal(Math.round(room.now), 194);
  server.wait(1000);
  tick(195);
  server.link.say({ type: "pong", id: server.link.sent.at(-1)?.id, tick: 195 });
  assert.equal(Math.round(room.now), 195);
});

test("a match that ends gives no error", async (context) => {
  const { server, room, tick } = await joined(context, "duel");
  const heard: string[] = [];
  room.on("*", ({ event }) => heard.push(event));
  tick(101, [{ event: "result", outcome: "draw", data: {}, variables: {}, actors: {} }]);
  server.link.say({ type: "error", error: "room_closed", message: "played to the end" });
  server.link.listener.closed(1000);
  assert.deepEqual(heard, ["result", "closed"]);
});
