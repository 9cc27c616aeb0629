/** Checks the client's decoding, mirror and movement against what the server recorded in protocol/vectors. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Mirror } from "../src/mirror/mirror.ts";
import { step, Wall, walk } from "../src/prediction/motion.ts";
import { Neighbours } from "../src/prediction/neighbours.ts";
import { refusalOf } from "../src/prediction/refusals.ts";
import type { Tick, WallInfo, Welcome } from "../src/types.ts";
import { Expander } from "../src/wire/dense.ts";
import { decode, encode } from "../src/wire/msgpack.ts";
import { decodeMessage } from "../src/wire/socket.ts";
import { differences, type Step, vectors } from "./fakes.ts";

for (const match of ["duel", "arena", "moba", "shooter", "versus", "animator", "content", "doors"]) {
  for (const encoding of ["json", "msgpack", "dense"] as const) {
    test(`the ${match} in ${encoding} gives the expected events and states`, () => {
      const [first, ...steps]: Step[] = vectors(match).steps;
      const expander = new Expander();
      const read = (frame = "") =>
        decodeMessage(encoding === "json" ? frame : Uint8Array.from(Buffer.from(frame, "hex")), expander);
      const mirror = new Mirror(read(first?.[encoding][0]) as Welcome);
      for (const { tick, states, objects, walls = [], ...frames } of steps) {
        const events = frames[encoding].flatMap((frame) => mirror.apply(read(frame) as Tick));
        assert.deepEqual(
          differences(
            events,
            frames.json.flatMap((frame) => JSON.parse(frame).events),
          ),
          [],
        );
        if (!states) continue;
        const held = [...mirror.actors.keys()].sort().map((actor) => mirror.actors.get(actor)?.state(tick));
        assert.deepEqual(differences([held, mirror.objects(tick)], [states, objects], `tick ${tick}`), []);
        assert.deepEqual(mirror.walls.standing, walls);
      }
      assert.equal(mirror.ack, 80);
    });
  }
}

test("the rare parts of dense ticks expand to the expected packed ticks", () => {
  const expander = new Expander();
  for (const { why, frame, packed } of vectors("dense").frames) {
    const message = expander.decode(Buffer.from(frame, "hex"));
    // Comparing the text also checks the order of the keys.
    if (packed) assert.equal(JSON.stringify(message), JSON.stringify(packed), why);
  }
});

test("the free data of kinds, skills and statuses is in the game's description", () => {
  const { game } = new Mirror(decode(Buffer.from(vectors("content").steps[0].msgpack[0], "hex")) as Welcome);
  assert.deepEqual(
    [game.kinds.mage?.data?.tints, game.skills.nova?.data?.sound, game.statuses.lit?.data?.glow],
    [["red", "blue"], "boom", true],
  );
});

function welcomedToMoba(): Mirror {
  return new Mirror(decode(Buffer.from(vectors("moba").steps[0].msgpack[0], "hex")) as Welcome);
}

for (const { why, event, known } of vectors("newer").skipped) {
  test(`an event with ${why} is skipped`, () => {
    const mirror = welcomedToMoba();
    const held = () => structuredClone([mirror.actors.get("guest-1")?.state(10), mirror.objects(10)]);
    const before = held();
    assert.deepEqual(mirror.apply({ type: "tick", tick: 10, events: [event] }), []);
    assert.deepEqual(held(), before);
    if (known) assert.equal(mirror.apply({ type: "tick", tick: 10, events: [known] }).length, 1);
  });
}

test("a state with an unknown phase is still read", () => {
  const mirror = welcomedToMoba();
  const state = JSON.parse(JSON.stringify(mirror.actors.get("guest-1")?.state(10)));
  state.target = "blue-bot";
  state.skills.bolt.phase = "charging";
  mirror.apply({ type: "tick", tick: 10, events: [], actors: [state] });
  const held = mirror.actors.get("guest-1")?.state(10);
  assert.deepEqual([held?.target, held?.skills.bolt?.phase], ["blue-bot", "charging"]);
});

for (const { why, event, target } of vectors("newer").extended) {
  test(`an event with ${why} is still read`, () => {
    const mirror = welcomedToMoba();
    assert.equal(mirror.apply({ type: "tick", tick: 10, events: [event] }).length, 1);
    assert.equal(mirror.actors.get("guest-1")?.state(10).target, target);
  });
}

for (const trip of vectors("motion").trips) {
  test(`a walk ${trip.name} is the server's to the last bit`, () => {
    const walls = trip.walls.map((wall: WallInfo) => new Wall(wall));
    let [x, y] = [0, 0];
    for (const [stickX, stickY, ...expected] of trip.steps) {
      const [vx, vy] = step(walls, [x, y], walk([stickX, stickY], trip.speed), trip.radius, trip.tick_rate);
      [x, y] = [x + vx / trip.tick_rate, y + vy / trip.tick_rate];
      assert.deepEqual([vx, vy, x, y], expected);
    }
  });
}

for (const { name, actors, steps } of vectors("leaning").trips) {
  test(`a walk ${name} stays within a hundredth of a unit of the server's`, () => {
    const mirror = new Mirror({ ...vectors("leaning").welcome, actors });
    const walls = (mirror.game.space?.walls ?? []).map((wall) => new Wall(wall));
    const neighbours = new Neighbours(mirror, 4, 9);
    let [x, y] = [0, 0];
    for (const [stickX, stickY, serverX, serverY] of steps) {
      const [vx, vy] = neighbours.step(walls, [x, y], walk([stickX, stickY], 4));
      [x, y] = [x + vx / mirror.game.tick_rate, y + vy / mirror.game.tick_rate];
      assert.ok(Math.hypot(x - serverX, y - serverY) < 0.01, `${[x, y]} is not ${[serverX, serverY]}`);
    }
  });
}

test("each press is refused for the recorded reason", () => {
  const { game, cases } = vectors("refusals");
  for (const { tick, actor, refusals } of cases) {
    for (const skill of Object.keys(refusals))
      assert.deepEqual(refusalOf(game, actor, skill, tick), refusals[skill], `${skill} on tick ${tick}`);
  }
});

test("MessagePack gives back what went in, and no key can reach a prototype", () => {
  const numbers = [0, 127, 128, -1, -32, -33, 2 ** 31, -(2 ** 31), 2 ** 53, 0.1];
  const value = { numbers, text: ["", "ана🙂".repeat(40)], long: Array(70).fill(null), flags: [true, false] };
  assert.deepEqual(decode(encode(value)), value);
  assert.equal(Object.getPrototypeOf(decode(encode(JSON.parse('{"__proto__": {"a": 1}}')))), Object.prototype);
});

test("the despawns of a tick cost one pass over the room, and spare a new actor with an old id", (context) => {
  const mirror = welcomedToMoba();
  const own = mirror.actors.get("guest-1");
  assert.ok(own);
  const forget = context.mock.method(own, "forget");
  const targets = (target: string) => ({ tick: 10, event: "target", actor: "guest-1", target });
  const despawns = (actor: string) => ({ tick: 10, event: "despawn", actor });
  const apply = (...events: object[]) => mirror.apply({ type: "tick", tick: 10, events } as Tick);
  apply(targets("a"), despawns("a"), despawns("b"), despawns("c"));
  assert.deepEqual([own.state(10).target, forget.mock.callCount()], [null, 1]);
  apply(despawns("a"), { tick: 10, event: "spawn", actor: "a", kind: "minion" }, targets("a"));
  assert.equal(own.state(10).target, "a");
});
