/** Tests the prediction of the player's own movement, and the interpolation of other actors. */

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Motion, Pose } from "../src/index.ts";
import { step, Wall, walk } from "../src/prediction/motion.ts";
import { blinkLanding } from "../src/prediction/surroundings.ts";
import { FakeServer, welcomeOf } from "./fakes.ts";

const [ME, SPEED, RATE, ONE_WAY] = ["guest-1", 6, 30, 75];

/**
 * Joins a fake server that is 75 ms away in each direction, plus up to `jitter` ms, and that simulates the player's
 * walking. A test can change `world` to make the server disagree with the prediction.
 */
async function distantServer(context: TestContext, jitter = 0) {
  const server = new FakeServer(context);
  const welcome = welcomeOf("shooter");
  const room = await server.join(welcome);
  const walls = (welcome.game.space?.walls ?? []).map((wall) => new Wall(wall));
  const world = { body: room.state().body as Motion, speed: SPEED, keys: {} as Record<string, number> };
  let [tick, inbox, count] = [welcome.tick, [] as Record<string, unknown>[], 0];
  const later = (deliver: () => void) => setTimeout(deliver, ONE_WAY + ((count++ * 7) % (jitter + 1)));
  server.link.onMessage = (message) =>
    later(() =>
      message.type === "ping" ? later(() => server.link.say({ type: "pong", id: message.id })) : inbox.push(message),
    );
  // The welcome took one network delay to arrive, so the server's clock started that much earlier.
  const began = performance.now() - ONE_WAY;
  setInterval(() => {
    if (performance.now() - began < ((tick + 1 - welcome.tick) * 1000) / RATE) return;
    for (const { input, value } of inbox) world.keys[input as string] = value as number;
    const { right = 0, left = 0, up = 0, down = 0 } = world.keys;
    const was = world.body;
    const [vx, vy] = step(walls, [was.x, was.y], walk([right - left, up - down], world.speed), 0.45, RATE);
    world.body = { x: was.x + vx / RATE, y: was.y + vy / RATE, vx, vy, facing: 0 };
    const events = vx === was.vx && vy === was.vy ? [] : [{ event: "motion", actor: ME, ...world.body }];
    const message = { type: "tick", tick: ++tick, events, ack: inbox.at(-1)?.seq };
    if (events.length || inbox.length || tick % 15 === 0) later(() => server.link.say(message));
    inbox = [];
  }, 1);
  server.wait(2500);
  return { server, room, world, pose: () => room.pose() as Pose };
}

test("one's own walk begins on the next frame, wherever in a tick the key goes down", async (context) => {
  const { server, room, pose } = await distantServer(context);
  for (let lap = 0; lap < 12; lap++) {
    const { x } = pose();
    room.input("right");
    server.wait(16);
    assert.ok(pose().x > x + 0.005, `lap ${lap}`);
    server.wait(60);
    room.input("right", 0);
    server.wait(1003);
  }
});

test("walking in the open and along a wall needs no correction, and never jumps", async (context) => {
  const { server, room, world, pose } = await distantServer(context, 3);
  let last = pose();
  for (let turn = 0; turn < 80; turn++) {
    const key = ["left", "up", "right", "down", "left"][turn % 5] as string;
    room.input(key, Number(turn < 75 && turn % 3 !== 0));
    for (let frame = 0; frame < 4 + (turn % 7); frame++) {
      server.wait(16);
      assert.ok(Math.hypot(pose().x - last.x, pose().y - last.y) < SPEED * 0.016 * 1.6);
      last = pose();
    }
  }
  server.wait(1500);
  assert.equal(room.corrected, 0);
  assert.ok(Math.hypot(pose().x - world.body.x, pose().y - world.body.y) < 1e-3);
});

test("a guess that the server does not bear out is put right smoothly", async (context) => {
  const { server, room, world, pose } = await distantServer(context);
  const start = pose();
  world.speed = 0;
  room.input("right");
  server.wait(100);
  room.input("right", 0);
  let [last, farthest] = [pose(), 0];
  for (let frame = 0; frame < 90; frame++) {
    server.wait(16);
    assert.ok(Math.abs(pose().x - last.x) < 0.15);
    [last, farthest] = [pose(), Math.max(farthest, pose().x - start.x)];
  }
  assert.ok(farthest > 0.4 && room.corrected > 0.4 && Math.abs(last.x - start.x) < 1e-3);
});

test("another's body is shown two ticks late, along its path, and commands say so", async (context) => {
  const server = new FakeServer(context);
  const welcome = welcomeOf("shooter");
  const other = { ...welcome.actors[0], actor: "bo", body: { x: 0, y: 0, vx: 0, vy: 0, facing: 350 } };
  const room = await server.join({ ...welcome, tick: 100, actors: [...welcome.actors, other as never] });
  const motion = (tick: number, x: number, vx: number) =>
    server.link.say({ type: "tick", tick, events: [{ event: "motion", actor: "bo", x, y: 0, vx, vy: 0, facing: 10 }] });
  server.wait(100);
  motion(103, 0.2, 6);
  const shown = [];
  for (let frame = 1; frame <= 8; frame++) {
    server.wait(25);
    if (frame === 4) motion(106, 0.6, 0);
    shown.push(Math.round((room.pose("bo")?.x ?? NaN) * 100));
  }
  assert.deepEqual(shown, [0, 10, 25, 40, 55, 60, 60, 60]);
  room.use("fire");
  assert.equal(Math.round(server.link.commands[0]?.seen as number), 107);
});

test("in a game that sends every third tick, other bodies are drawn four ticks in the past", async (context) => {
  const server = new FakeServer(context);
  const welcome = welcomeOf("shooter");
  const room = await server.join({ ...welcome, tick: 100, game: { ...welcome.game, send_rate: 10 } });
  room.use("rocket");
  assert.equal(Math.round(server.link.commands[0]?.seen as number), 96);
});

test("the aim outlasts a resume, but not the start of a new match", async (context) => {
  const server = new FakeServer(context);
  const welcome = welcomeOf("shooter");
  const room = await server.join(welcome);
  const spawned = room.pose()?.facing;
  room.aim({ angle: 123 });
  server.link.say(welcome);
  assert.equal(room.pose()?.facing, 123);
  server.link.say({ ...welcome, match: "next" });
  assert.equal(room.pose()?.facing, spawned);
});

test("an actor that becomes a kind with no body has no pose", async (context) => {
  const server = new FakeServer(context);
  const room = await server.join(welcomeOf("shooter"));
  const { body: _, ...bodiless } = room.state();
  server.link.say({ type: "tick", tick: room.tick, events: [], actors: [bodiless] });
  assert.deepEqual([room.state().body, room.pose()], [undefined, null]);
});

test("with rules of a version that it does not know, the client guesses at no skill", async (context) => {
  const server = new FakeServer(context);
  const welcome = welcomeOf("shooter");
  const room = await server.join(welcome);
  const heard: string[] = [];
  room.on("*", ({ event }) => heard.push(event));
  assert.equal(server.link.sent[0]?.prediction, 1);
  server.link.say({ type: "prediction", tick: welcome.tick, rules: { version: 2 }, state: { stats: 7 } });
  room.use("railgun");
  room.use("rocket");
  server.wait(100);
  assert.deepEqual([room.clips()[1]?.actionclip, room.predictedState(), heard], ["aim", room.state(), []]);
});

test("a blink passes through a box, but stops at the box's side if it would end inside", () => {
  const fixed = welcomeOf("shooter").game.space?.walls ?? [];
  const walls = fixed.map((wall) => new Wall(wall));
  const landing = (far: number) => blinkLanding(walls, fixed, [-4, 4.5], [far, 0], 0.5)[0];
  assert.deepEqual([landing(4), landing(7)], [-2, 3]);
});
