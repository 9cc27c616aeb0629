/** Builds knight.glb: a skinned knight made of boxes, with an animation for each clip of the souls kit. */

import { writeFileSync } from "node:fs";
import * as THREE from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

type Triple = [number, number, number];
/** Each bone's turn about x, y and z in degrees. `drop` lowers the hips. What is left out is as in `STANCE`. */
type Pose = Partial<Record<keyof typeof BONES, Triple>> & { drop?: number };

const [STEEL, CLOTH, LEATHER, BLADE, VISOR] = [0x9aa4b2, 0x3b6fb6, 0x4a3728, 0xe8edf2, 0x14171c];
/** Each bone's parent, and its place relative to that parent. The knight faces +z, so its right hand is at -x. */
const BONES = {
  Hips: [null, [0, 0.85, 0]],
  Spine: ["Hips", [0, 0.1, 0]],
  Head: ["Spine", [0, 0.55, 0]],
  RightArm: ["Spine", [-0.34, 0.47, 0]],
  LeftArm: ["Spine", [0.34, 0.47, 0]],
  RightLeg: ["Hips", [-0.13, -0.05, 0]],
  LeftLeg: ["Hips", [0.13, -0.05, 0]],
} satisfies Record<string, [string | null, Triple]>;
/** Each box's bone, colour and size, and its centre relative to that bone. */
const BOXES: [keyof typeof BONES, number, Triple, Triple][] = [
  ["Hips", CLOTH, [0.48, 0.26, 0.3], [0, -0.03, 0]],
  ["Spine", STEEL, [0.52, 0.52, 0.32], [0, 0.27, 0]],
  ["Head", STEEL, [0.3, 0.32, 0.3], [0, 0.17, 0]],
  ["Head", VISOR, [0.24, 0.05, 0.02], [0, 0.2, 0.155]],
  ["RightArm", STEEL, [0.15, 0.6, 0.15], [0, -0.25, 0]],
  ["RightArm", BLADE, [0.03, 0.09, 0.95], [0, -0.52, 0.55]],
  ["LeftArm", STEEL, [0.15, 0.6, 0.15], [0, -0.25, 0]],
  ["LeftArm", CLOTH, [0.06, 0.55, 0.45], [0.11, -0.35, 0]],
  ["RightLeg", LEATHER, [0.19, 0.8, 0.21], [0, -0.4, 0]],
  ["LeftLeg", LEATHER, [0.19, 0.8, 0.21], [0, -0.4, 0]],
];

const STANCE: Pose = { RightArm: [-25, 0, -8], LeftArm: [-15, 0, 8] };
const stride = (side: number): Pose => ({
  RightLeg: [35 * side, 0, 0],
  LeftLeg: [-35 * side, 0, 0],
  LeftArm: [-15 + 15 * side, 0, 8],
  drop: 0.1,
});
const swept = (turn: number): Pose => ({ Spine: [8, turn, 0], RightArm: [0, 0, -80], RightLeg: [-20, 0, 0] });
const spun = (turn: number): Pose => ({ Hips: [0, turn, 0], RightArm: [30, 0, -85] });
const tucked = (turn: number): Pose => ({
  Hips: [turn, 0, 0],
  Spine: [50, 0, 0],
  RightLeg: [-95, 0, 0],
  LeftLeg: [-95, 0, 0],
  drop: 0.35,
});
const GUARD: Pose = { LeftArm: [-60, -80, 0], Spine: [8, -15, 0], drop: 0.04 };
const RAISED: Pose = { Spine: [-15, 0, 0], RightArm: [-165, 0, 0] };
const DRINKING: Pose = { LeftArm: [-140, 0, -30], Head: [-25, 0, 0] };
const FALLEN: Pose = { Hips: [-88, 0, 0], RightArm: [0, 0, -60], LeftArm: [0, 0, 60], drop: 0.68 };

/** Each animation's length in seconds, and its poses at equal intervals. */
const ANIMATIONS: Record<string, [number, Pose[]]> = {
  idle: [2, [{}, { Spine: [4, 0, 0], drop: 0.02 }, {}]],
  walk: [0.8, [stride(1), {}, stride(-1), {}, stride(1)]],
  slash: [0.8, [{}, swept(-55), swept(-60), swept(70), swept(75), swept(40), {}]],
  backslash: [0.8, [{}, swept(75), swept(80), swept(-50), swept(-55), swept(-30), {}]],
  thrust: [
    0.8,
    [{}, { Spine: [0, -35, 0], RightArm: [35, 0, 0] }, { Spine: [15, 50, 0], RightArm: [-15, -50, -70] }, {}],
  ],
  smash: [1.3, [{}, RAISED, RAISED, { Spine: [35, 0, 0], RightArm: [-20, 0, 0], drop: 0.12 }, {}]],
  spin: [1.2, [{}, spun(-50), spun(-60), spun(80), spun(220), spun(350), {}]],
  roll: [0.6, [{}, tucked(70), tucked(160), tucked(250), tucked(330), {}]],
  guard: [1, [GUARD, { ...GUARD, drop: 0.06 }, GUARD]],
  parry: [0.7, [{}, GUARD, { LeftArm: [-40, 0, 75], Spine: [0, 25, 0] }, {}]],
  drink: [1.2, [{}, DRINKING, DRINKING, {}]],
  reel: [0.6, [{}, { Spine: [-30, 0, 0], Head: [-20, 0, 0], drop: 0.06 }, { Spine: [-15, 0, 0] }, {}]],
  die: [1, [{}, { Spine: [-25, 0, 0], drop: 0.1 }, FALLEN, FALLEN]],
};

function knight(): THREE.Object3D {
  const scene = new THREE.Scene();
  const bones = Object.entries(BONES).map(([name, [parent, place]]) => {
    const bone = Object.assign(new THREE.Bone(), { name });
    bone.position.set(...place);
    (scene.getObjectByName(parent ?? "") ?? scene).add(bone);
    return bone;
  });
  scene.updateMatrixWorld();
  const boxes = BOXES.map(([name, colour, size, centre]) => {
    const index = bones.findIndex((bone) => bone.name === name);
    const box = new THREE.BoxGeometry(...size).translate(...centre).deleteAttribute("uv");
    const forEachVertex = (values: number[]) => Array(box.getAttribute("position").count).fill(values).flat();
    return box
      .applyMatrix4(bones[index]?.matrixWorld ?? scene.matrix)
      .setAttribute("color", new THREE.Float32BufferAttribute(forEachVertex(new THREE.Color(colour).toArray()), 3))
      .setAttribute("skinIndex", new THREE.Uint16BufferAttribute(forEachVertex([index, 0, 0, 0]), 4))
      .setAttribute("skinWeight", new THREE.Float32BufferAttribute(forEachVertex([1, 0, 0, 0]), 4));
  });
  const mesh = new THREE.SkinnedMesh(mergeGeometries(boxes), new THREE.MeshStandardMaterial({ vertexColors: true }));
  mesh.name = "Knight";
  mesh.bind(new THREE.Skeleton(bones));
  return scene.add(mesh);
}

function animation([name, [seconds, poses]]: [string, [number, Pose[]]]): THREE.AnimationClip {
  const times = poses.map((_, index) => (seconds * index) / (poses.length - 1));
  const turns = (Object.keys(BONES) as (keyof typeof BONES)[]).map((bone) => {
    const values = poses.flatMap((pose) => {
      const [x, y, z] = (pose[bone] ?? STANCE[bone] ?? [0, 0, 0]).map(THREE.MathUtils.degToRad);
      return new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, z, "YXZ")).toArray();
    });
    return new THREE.QuaternionKeyframeTrack(`${bone}.quaternion`, times, values);
  });
  const heights = poses.flatMap(({ drop = 0 }) => [0, BONES.Hips[1][1] - drop, 0]);
  return new THREE.AnimationClip(name, seconds, [
    ...turns,
    new THREE.VectorKeyframeTrack("Hips.position", times, heights),
  ]);
}

// The exporter reads its own output through a FileReader, which Node lacks.
class BlobReader {
  result: ArrayBuffer | undefined;
  onloadend = () => {};

  async readAsArrayBuffer(blob: Blob): Promise<void> {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
}
Object.assign(globalThis, { FileReader: BlobReader });

const options = { binary: true, animations: Object.entries(ANIMATIONS).map(animation) };
const bytes = (await new GLTFExporter().parseAsync(knight(), options)) as ArrayBuffer;
writeFileSync(new URL("knight.glb", import.meta.url), new Uint8Array(bytes));
