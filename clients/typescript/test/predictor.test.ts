/**
 * Holds the predictor to what the server did in protocol/vectors/prediction.json. The server's own tests run this on
 * new random games too, by naming another file in CASTLINE_PREDICTION_VECTORS.
 */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { step as slide, Wall } from "../src/prediction/motion.ts";
import { blinkLanding } from "../src/prediction/surroundings.ts";
import type { World } from "../src/predictor/actor.ts";
import { type PlayerCommand, Predictor } from "../src/predictor/predictor.ts";
import { applyChanges, type Changes, emptyState, type Rules, type State } from "../src/predictor/rules.ts";
import type { Motion, WallInfo } from "../src/types.ts";
import { differences, vectors } from "./fakes.ts";

interface Case {
  name: string;
  walls: WallInfo[];
  others: Record<string, { x: number; y: number; radius: number }>;
  steps: {
    commands?: PlayerCommand[];
    interference?: unknown[];
    message?: { rules?: Rules; state: Changes };
    body?: Motion;
    events?: { event: string }[];
  }[];
}

const TICKS_AHEAD = 20;
const AT_REST = { x: 0, y: 0, vx: 0, vy: 0, facing: 0 };

/** Returns the parts of a state that the predictor must get exactly right. */
function essentials({ stats, runs, requests, cooldowns }: State, tick: number) {
  const own = [...stats].filter(([name]) => !name.includes("."));
  return {
    stats: Object.fromEntries(own.map(([name, [base]]) => [name, base])),
    runs: Object.fromEntries([...runs].map(([id, run]) => [id, [run.step, run.phase, Math.min(run.ends, 1e9)]])),
    requests: Object.fromEntries([...requests].map(([id, request]) => [id, [request.waiting, request.closes]])),
    cooldowns: Object.fromEntries([...cooldowns].filter(([, [, ends]]) => ends > tick)),
  };
}

const path = process.env.CASTLINE_PREDICTION_VECTORS;
const { cases }: { cases: Case[] } = path ? JSON.parse(readFileSync(path, "utf8")) : vectors("prediction");

for (const { name, walls, others, steps } of cases) {
  test(`from every tick of ${name}, the prediction equals the server until something interferes`, () => {
    let [rules, state] = [undefined as unknown as Rules, emptyState()];
    const known = steps.map(({ message }) => {
      if (message?.rules) [rules, state] = [message.rules, emptyState()];
      applyChanges(state, message?.state ?? {});
      return { rules, state: structuredClone(state) };
    });
    const solid = walls.map((wall) => new Wall(wall));
    for (const [start, { rules, state }] of known.entries()) {
      const world: World = {
        slide: (from, velocity) => slide(solid, from, velocity, rules.body?.radius ?? 0, rules.tick_rate),
        land: (from, move) => blinkLanding(solid, walls, from, move, rules.body?.radius ?? 0),
        body: (actor) => others[actor],
      };
      const predictor = new Predictor(rules, state, steps[start]?.body ?? AT_REST, start, world);
      const { actor } = predictor;
      for (const step of steps.slice(start + 1, start + 1 + TICKS_AHEAD)) {
        if (step.interference) break;
        predictor.step(step.commands ?? []);
        const { events = [], body = AT_REST } = step;
        const given = actor.events.splice(0).map((event, index) => {
          const fields = Object.keys(events[index] ?? event);
          return Object.fromEntries(fields.map((field) => [field, Reflect.get(event, field)]));
        });
        const actual = { events: given, body: actor.body, ...essentials(actor.state, actor.tick) };
        const expected = { events, body, ...essentials(known[actor.tick]?.state as State, actor.tick) };
        assert.deepEqual(differences(actual, expected), [], `predicting tick ${actor.tick} from tick ${start}`);
      }
    }
  });
}
