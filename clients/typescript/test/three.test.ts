/** Tests how `bindActor` and `bindRoom` pose a model, against a fake server. */

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import * as THREE from "three";
import { type BindOptions, bindActor, bindRoom, type Model } from "../src/three/index.ts";
import type { ActorState, ClipInfo, LayerInfo } from "../src/types.ts";
import { differences, FakeServer, welcomeOf } from "./fakes.ts";

const ME = "guest-1";
const BONES = ["Hips", "rigSpine", "Head"];

/** An animation in which each named bone turns about x, from one angle to another in degrees. */
function turning(name: string, seconds: number, from: number, to: number, bones = BONES): THREE.AnimationClip {
  const turn = (angle: number) =>
    new THREE.Quaternion().setFromEuler(new THREE.Euler(THREE.MathUtils.degToRad(angle))).toArray();
  const values = [...turn(from), ...turn(to)];
  const tracks = bones.map((bone) => new THREE.QuaternionKeyframeTrack(`${bone}.quaternion`, [0, seconds], values));
  return new THREE.AnimationClip(name, seconds, tracks);
}

function model(): Model {
  const scene = new THREE.Group();
  let parent: THREE.Object3D = scene;
  for (const name of BONES) {
    const bone = Object.assign(new THREE.Bone(), { name });
    parent.add(bone);
    parent = bone;
  }
  const animations = [
    turning("Idle", 1, 0, 0),
    turning("walk", 1, 0, 40),
    turning("run", 0.5, 0, 80),
    turning("aim", 1, 60, 60),
    turning("nod", 1, 10, 30, ["Head"]),
  ];
  return { scene, animations };
}

const clip = (more: Partial<ClipInfo> = {}): ClipInfo => ({ length: 1, loop: false, speed: 1, ...more });
const CLIPS = {
  ...Object.fromEntries(["idle", "walk", "aim", "nod", "dance"].map((name) => [name, clip()])),
  move: clip({ length: 2, motions: { walk: 1, run: 1 } }),
  back: clip({ motions: { walk: -1 } }),
};
const PLAIN = { playback_time: 0, previous: null, previous_time: 0, transition: null, transition_source: null };
const playing = (actionclip: string | null, more = {}) => ({
  ...{ ...PLAIN, transition_duration: 0, blend_time: 0, blend: 1 },
  ...{ actionclip, ...more },
});

/** Joins a game whose layers each play one thing, and binds the player's actor. */
async function bound(context: TestContext, layers: [Partial<LayerInfo>, object][], options?: BindOptions) {
  const [server, welcome] = [new FakeServer(context), welcomeOf("duel")];
  const infos = layers.map(([info], index) => ({
    name: `${index}`,
    weight: 1,
    clips: CLIPS,
    transitions: [],
    ...info,
  }));
  const own = welcome.actors.find(({ actor }) => actor === ME) as ActorState;
  const controller = own.controllers.body as ActorState["controllers"][string];
  welcome.game.controllers[controller.asset ?? ""] = { layers: infos };
  const states = infos.map(({ name, weight }, index) => ({ layer: name, weight, ...layers[index]?.[1] }));
  Object.assign(controller, { layers: states, sync_time: welcome.tick / welcome.tick_rate });
  const room = await server.join({ ...welcome, actors: [own] });
  const actor = bindActor(room, ME, model(), options);
  const angles = () => {
    actor.update();
    return BONES.map((name) => THREE.MathUtils.radToDeg(actor.object.getObjectByName(name)?.rotation.x ?? NaN));
  };
  const enter = (state: object) => {
    const event = { event: "clip", actor: ME, controller: "body", layer: "0", ...state };
    server.link.say({ type: "tick", tick: room.tick, events: [event] });
  };
  return { server, angles, enter };
}

const near = (angles: number[], wanted: number[]) => assert.deepEqual(differences(angles, wanted), []);

test("a cross-fade mixes two clips, each at its own time", async (context) => {
  const fade = { previous: "walk", previous_time: 0.5, transition_duration: 1, blend_time: 0.25, blend: 0.25 };
  const { angles } = await bound(context, [[{}, playing("aim", fade)]]);
  near(angles(), [30, 30, 30]);
});

test("a masked layer moves a bone and those below it, as far as its weight goes", async (context) => {
  const upper = { mask: ["rig:Spine"], weight: 0.5 };
  const { angles } = await bound(context, [
    [{}, playing("walk", { playback_time: 0.5 })],
    [upper, playing("aim")],
  ]);
  near(angles(), [20, 40, 40]);
});

test("an additive layer adds how far its clip has come from its first frame", async (context) => {
  const { angles } = await bound(context, [
    [{}, playing("aim")],
    [{ mode: "additive", weight: 0.5 }, playing("nod", { playback_time: 0.5 })],
  ]);
  near(angles(), [60, 60, 65]);
});

test("a layer that has exited fades into the layers below", async (context) => {
  const fade = { previous: "aim", transition_duration: 1, blend_time: 0.75, blend: 0.75 };
  const { angles } = await bound(context, [
    [{}, playing("walk", { playback_time: 0.5 })],
    [{}, playing(null, fade)],
  ]);
  near(angles(), [30, 30, 30]);
});

test("a blend tree keeps its motions in step, and plays a reversed motion from its end", async (context) => {
  const { server, angles, enter } = await bound(
    context,
    [[{}, playing("move", { playback_time: 1, weights: { walk: 0.75, run: 0.25 } })]],
    { smoothing: 0 },
  );
  near(angles(), [25, 25, 25]);
  enter(playing("back", { weights: { walk: 1 } }));
  server.wait(250);
  near(angles(), [30, 30, 30]);
});

test("a cut is spread over the smoothing time, and a clip that plays on is not held back", async (context) => {
  const { server, angles, enter } = await bound(context, [[{}, playing("walk")]]);
  const frames = (count: number) =>
    Array.from({ length: count }, () => {
      server.wait(20);
      return angles()[0] ?? NaN;
    });
  near(frames(5), [0.8, 1.6, 2.4, 3.2, 4]);
  enter(playing("aim"));
  near(frames(6), [15.2, 26.4, 37.6, 48.8, 60, 60]);
});

test("what the model lacks gets one warning that names the cause", async (context) => {
  const warn = context.mock.method(console, "warn", () => {});
  const layers: [object, object][] = [
    [{ mask: ["Tail"] }, playing("dance")],
    [{}, playing("idle")],
    [{}, playing("nod")],
  ];
  const { angles } = await bound(context, layers, { animations: { idle: "aim", nod: null } });
  angles();
  near(angles(), [60, 60, 60]);
  const [bone, animation, ...others] = warn.mock.calls.map((call) => call.arguments[0]);
  assert.match(bone, /no bone "Tail"/);
  assert.match(animation, /no animation "dance"; it has Idle, walk/);
  assert.deepEqual(others, []);
});

test("a room's models stand where their bodies do, and come and go with their actors", async (context) => {
  context.mock.method(console, "warn", () => {});
  const [server, welcome] = [new FakeServer(context), welcomeOf("shooter")];
  const other = { ...(welcome.actors[0] as ActorState), actor: "bo", body: { x: 3, y: 4, vx: 0, vy: 0, facing: 90 } };
  const room = await server.join({ ...welcome, actors: [other], actor: null, has_actor: false });
  const models = bindRoom(room, model());
  models.update();
  const object = models.actors.get("bo")?.object ?? assert.fail("bo has no model");
  near([...object.position, ...object.getWorldDirection(new THREE.Vector3())], [3, 0, -4, 0, 0, -1]);
  server.link.say({ type: "tick", tick: welcome.tick + 1, events: [{ event: "despawn", actor: "bo" }] });
  models.update();
  assert.deepEqual([models.actors.size, models.object.children], [0, []]);
});
