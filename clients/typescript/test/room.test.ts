/** Tests a `Room` against a fake server: its clock, events, wind-ups, resuming and errors. */

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import type { GameEvent } from "../src/index.ts";
import { FakeServer, welcomeOf } from "./fakes.ts";

const ME = "guest-1";
const duel = () => ({ ...welcomeOf("duel"), tick: 100 });
const tick = (number: number, events: object[] = [], ack?: number) => ({ type: "tick", tick: number, events, ack });
const near = (value: number | undefined, wanted: number) =>
  assert.ok(Math.abs((value ?? NaN) - wanted) < 1e-3, `${value} is not ${wanted}`);

test("cooldowns and clips go on between ticks, and jitter does not move the clock", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  const clip = { ...room.clips()[0], actionclip: "smash", playback_time: 0, transition_duration: 0.1, blend_time: 0 };
  server.link.say(
    tick(100, [
      { event: "cooldown", actor: ME, skill: "dash", ends: 130 },
      { ...clip, event: "clip", actor: ME, controller: "body" },
    ]),
  );
  server.wait(50);
  near(room.cooldown("dash"), 0.05);
  near(room.clips()[0]?.blend, 0.5);
  server.wait(150);
  server.link.say(tick(103));
  near(room.now, 106);
  server.wait(800);
  assert.deepEqual([room.cooldown("dash"), room.state().skills.dash?.cooldown], [1, null]);
});

test("a held action comes once on every tick, whether or not the tick was sent", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  const heard: [number, boolean][] = [];
  room.on("action", (event) => event.actor === ME && heard.push([event.tick, event.pressed]));
  const action = (pressed: boolean) => [{ event: "action", actor: ME, action: "run", pressed }];
  for (const [number, events] of [
    [101, action(true)],
    [106, []],
    [112, action(false)],
  ] as const) {
    server.wait(Math.ceil((number - room.now) / 0.03));
    server.link.say(tick(number, [...events]));
    if (number === 106) server.wait(150);
    if (number === 106) assert.ok(heard.length > 7, "they do not wait for the next message");
  }
  server.wait(300);
  assert.deepEqual(
    heard,
    Array.from({ length: 12 }, (_, index) => [101 + index, index < 11]),
  );
});

test("a wind-up shows at once where nothing is in its way, and goes on its ack", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  server.link.say(tick(100, [{ event: "blockers", actor: ME, skill: "dash", blockers: ["cooldown"] }]));
  for (const input of ["attack", "guard", "dash"]) room.input(input);
  server.wait(50);
  assert.deepEqual(
    room.windups.map(({ state }) => state),
    ["slash1"],
  );
  assert.equal(room.clips()[0]?.actionclip, "slash1");
  near(room.clips()[0]?.blend, 0.5);
  server.link.say(tick(102, [], 1));
  assert.deepEqual([room.windups, room.clips()[0]?.actionclip], [[], "idle"]);
});

test("the client resumes with backoff, and sends again what was not run and what is held", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  const heard: string[] = [];
  room.on("*", ({ event }) => heard.push(event));
  room.input("run");
  room.input("guard");
  room.input("guard", 0);
  server.link.listener.closed(1006);
  room.target("ana");
  const waits = [];
  for (let attempt = 1; attempt < 8; attempt++) {
    let waited = 0;
    for (; server.links.length === attempt; waited++) server.wait(1);
    waits.push(waited);
    if (attempt < 7) server.link.listener.closed(1006);
  }
  assert.ok((waits[0] ?? NaN) <= 50 && (waits[6] ?? NaN) >= 1000 && Math.max(...waits) <= 2000, String(waits));
  server.link.listener.opened();
  server.link.say({ ...duel(), ack: 3 });
  assert.equal(server.link.sent[0]?.resume, duel().resume);
  assert.deepEqual(server.link.commands, [
    { type: "target", target: "ana", seq: 4 },
    { type: "input", input: "run", value: 1, seq: 5 },
  ]);
  assert.deepEqual(heard, ["dropped", "resumed"]);
});

test("the join of a resume states the actor that the client follows", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  room.follow("ana");
  assert.deepEqual(server.link.commands, [{ type: "follow", actor: "ana", seq: 1 }]);
  for (const seq of [room.follow("nobody"), room.follow("")])
    server.link.say({ type: "error", error: "unknown_actor", message: "", seq });
  server.link.listener.closed(1006);
  server.wait(100);
  server.link.listener.opened();
  assert.equal(server.link.sent[0]?.follow, "ana");
});

test("the client promises a heartbeat, and holds its keys again after the server has released them", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  room.input("run");
  room.input("guard");
  room.input("guard", 0);
  server.freeze(60_000);
  server.link.say({ type: "released" });
  assert.equal(server.link.sent[0]?.heartbeat, true);
  assert.deepEqual(server.link.commands.slice(3), [{ type: "input", input: "run", value: 1, seq: 4 }]);
});

test("ticks keep the heartbeat going while the page's timers are held back", async (context) => {
  const server = new FakeServer(context);
  await server.join(duel());
  for (let second = 1; second <= 10; second++) {
    server.freeze(1000);
    server.link.say(tick(100 + 30 * second));
  }
  assert.equal(server.link.sent.filter(({ type }) => type === "ping").length, 6);
});

test("a page that is hidden releases its keys, and does not press them again", async (context) => {
  const page = Object.assign(new EventTarget(), { hidden: false });
  Reflect.set(globalThis, "document", page);
  context.after(() => Reflect.deleteProperty(globalThis, "document"));
  const server = new FakeServer(context);
  const room = await server.join(welcomeOf("shooter"));
  room.input("move_x", 1);
  page.dispatchEvent(new Event("visibilitychange"));
  server.wait(100);
  room.input("move_y", -1);
  page.hidden = true;
  page.dispatchEvent(new Event("visibilitychange"));
  server.link.say({ type: "released" });
  const sent = server.link.commands.map(({ input, value }) => `${input} ${value}`);
  assert.deepEqual(sent, ["move_x 1", "move_y -1", "move_x 0", "move_y 0"]);
  room.leave();
  assert.deepEqual(getEventListeners(page, "visibilitychange"), []);
});

test("the client follows `moved` with the same ticket or token, and later comes back to the first address", async (context) => {
  const server = new FakeServer(context);
  const joining = server.beginJoin({ ticket: "T" });
  for (const url of ["ws://second", "ws://third"]) {
    server.link.say({ type: "moved", url });
    server.links.at(-2)?.listener.closed(1000);
    server.link.listener.opened();
    server.link.say(duel());
  }
  await joining;
  server.link.listener.closed(1012);
  server.wait(60);
  server.link.listener.opened();
  const joins = server.links.map(({ url, sent }) => [new URL(url).host, sent[0]?.ticket ?? sent[0]?.resume]);
  assert.deepEqual(joins, [
    ["first", "T"],
    ["second", "T"],
    ["third", duel().resume],
    ["first", duel().resume],
  ]);
});

test("a refusal and a dead address say what to do, and a kick is final", async (context) => {
  const server = new FakeServer(context);
  const refused = server.beginJoin();
  server.link.say({ type: "error", error: "unauthorized", message: "no guests" });
  server.link.listener.closed(1008);
  await assert.rejects(refused, { error: "unauthorized", message: /^no guests; get a new ticket/ });
  const room = await server.join(duel());
  const closed: GameEvent[] = [];
  room.on("closed", (event) => closed.push(event));
  assert.throws(() => room.send("chat", { text: "x".repeat(5000) }), { error: "too_large" });
  assert.throws(() => room.input("run", Number.NaN), RangeError);
  server.link.say({ type: "error", error: "kicked", message: "go" });
  server.link.listener.closed(1008);
  server.wait(5000);
  assert.deepEqual(
    [closed, server.links.length],
    [[{ tick: 100, actor: ME, event: "closed", error: "kicked", message: "go" }], 2],
  );
});

test("a silent link is given up, but not over a minute in a frozen tab", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(duel());
  let repeats = 0;
  room.on("action", () => repeats++);
  server.link.say(tick(100, [{ event: "action", actor: ME, action: "run", pressed: true }]));
  server.freeze(60_000);
  server.wait(1000);
  server.link.say(tick(1930));
  assert.deepEqual([room.isConnected, room.tick, repeats < 200], [true, 1930, true]);
  server.wait(6100);
  assert.deepEqual([room.isConnected, server.links[0]?.closedWith], [false, 4000]);
});

test("unknown messages, events, codes and fields are skipped, and a handler that throws stops no other", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join({ ...duel(), numbers: { [ME]: 0 } });
  const logged = context.mock.method(console, "error", () => {});
  const heard: string[] = [];
  room.on("stat", () => assert.fail("on purpose"));
  room.on("*", ({ event }) => heard.push(event));
  server.link.say({ type: "weather" });
  server.link.say([
    101,
    [
      [99, 0],
      { event: "rain", actor: ME, skill: "dash" },
      [4, 0, room.game.names.stats?.indexOf("hp"), 5, null, "new"],
    ],
    null,
    [],
    "more",
  ]);
  assert.deepEqual([heard, room.state().stats.hp, logged.mock.callCount()], [["rain", "stat"], 5, 1]);
});

test("a saved seat is asked for again while the server is busy, and a disconnect keeps the seat", async (context) => {
  const server = new FakeServer(context);
  const joining = server.beginJoin({ resume: "saved", name: "ignored" });
  server.link.listener.closed(1013);
  server.wait(50);
  server.link.listener.opened();
  server.link.say({ ...duel(), ack: 41 });
  const room = await joining;
  assert.deepEqual([server.links.length, server.link.sent[0]?.resume], [2, "saved"]);
  assert.deepEqual([room.target(null), room.resumeToken], [42, duel().resume]);
  room.disconnect();
  assert.equal(server.link.closedWith, 4000);
});
