/** Tests that the player's walk is predicted against doors, and against the walls that effects put up. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Mirror } from "../src/mirror/mirror.ts";
import { Prediction } from "../src/prediction/prediction.ts";
import { welcomeOf } from "./fakes.ts";

/** Returns a mirror in which the player stands 3 units from a closed gate, and a function that predicts a walk at it. */
function walkingAtTheGate() {
  const mirror = new Mirror(welcomeOf("doors"));
  const [prediction, start] = [new Prediction(mirror), mirror.tick];
  prediction.steer("right", 1, start + 1);
  const tell = (wall: object) =>
    mirror.apply({ type: "tick", tick: start, events: [{ event: "wall", actor: null, ...wall }] });
  return { mirror, start, tell, xAfter: (ticks: number) => prediction.pose(start + ticks, [])?.x.toFixed(2) };
}

test("a walk stops at a door that the welcome says is closed, and passes once it opens", () => {
  const { mirror, tell, xAfter } = walkingAtTheGate();
  assert.equal(xAfter(20), "2.50");
  tell({ ...mirror.walls.standing[0], change: "down" });
  assert.equal(xAfter(20), "4.00");
});

test("a walk waits at a raised wall, and goes on from the tick on which the wall ends", () => {
  const { start, tell, xAfter } = walkingAtTheGate();
  tell({ change: "up", uid: 9, name: null, team: null, segments: [[1, -1, 1, 1, 0]], ends: start + 11 });
  assert.deepEqual([xAfter(10), xAfter(11), xAfter(13)], ["0.50", "0.70", "1.10"]);
});
