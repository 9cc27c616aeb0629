/** Plays the souls kit in three.js. `?server=HOST:PORT` and `?room=NAME` in the address say where. */

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { join, type Room } from "../../src/index.ts";
import { skillBar } from "../../src/skill-bar.ts";
import { bindRoom } from "../../src/three/index.ts";

const WALL_HEIGHT = 1.6;
const CAMERA_OFFSET = new THREE.Vector3(0, 6, 7);
const WALKING = { up: ["KeyW"], left: ["KeyA"], down: ["KeyS"], right: ["KeyD"] };

function arenaOf({ game }: Room): THREE.Object3D {
  const stone = new THREE.MeshStandardMaterial({ color: 0x5b6270 });
  const earth = new THREE.MeshStandardMaterial({ color: 0x2b3129 });
  const arena = new THREE.Group().add(new THREE.Mesh(new THREE.CircleGeometry(100).rotateX(-Math.PI / 2), earth));
  for (const [ax, ay, bx, by, radius] of game.space?.walls ?? []) {
    const length = Math.hypot(bx - ax, by - ay);
    const shape = length
      ? new THREE.BoxGeometry(length, WALL_HEIGHT / 2, Math.max(0.2, 2 * radius))
      : new THREE.CylinderGeometry(radius, radius, 2 * WALL_HEIGHT);
    const wall = new THREE.Mesh(shape, stone);
    wall.position.set((ax + bx) / 2, 0, -(ay + by) / 2);
    arena.add(wall.rotateY(Math.atan2(by - ay, bx - ax)));
  }
  return arena;
}

function listenForInput(room: Room, canvas: HTMLElement): void {
  const bindings = Object.entries({ ...WALKING, ...room.game.bindings });
  const set = (code: string, isDown: boolean) => {
    for (const [input, codes] of bindings) if (codes.includes(code)) room.input(input, isDown);
  };
  addEventListener("keydown", (event) => event.repeat || set(event.code, true));
  addEventListener("keyup", (event) => set(event.code, false));
  canvas.addEventListener("mousedown", (event) => set(`Mouse${event.button}`, true));
  addEventListener("mouseup", (event) => set(`Mouse${event.button}`, false));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

async function play(status: HTMLElement): Promise<void> {
  const address = new URLSearchParams(location.search);
  const url = `ws://${address.get("server") ?? "127.0.0.1:8000"}/v1/rooms/${address.get("room") ?? "arena"}/ws`;
  const [room, knight] = await Promise.all([join(url), new GLTFLoader().loadAsync("knight.glb")]);
  const knights = bindRoom(room, knight);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5).translateX(2).translateZ(2);
  const scene = new THREE.Scene().add(knights.object, arenaOf(room), sun, new THREE.AmbientLight(0xffffff, 1.2));
  const [camera, renderer, bar] = [new THREE.PerspectiveCamera(), new THREE.WebGLRenderer(), skillBar(room)];
  renderer.setClearColor(0x171b22);
  document.body.append(renderer.domElement, bar.element);
  listenForInput(room, renderer.domElement);
  const fit = () => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  fit();
  addEventListener("resize", fit);
  renderer.setAnimationLoop(() => {
    knights.update();
    bar.update();
    const own = knights.actors.get(room.actor ?? "")?.object;
    if (own) {
      camera.position.copy(own.position).add(CAMERA_OFFSET);
      camera.lookAt(own.position);
      status.textContent = `Walk with W, A, S and D. Health: ${Math.ceil(room.state().stats.hp ?? 0)}`;
    }
    renderer.render(scene, camera);
  });
}

const status = document.getElementById("status") as HTMLElement;
play(status).catch((error) => (status.textContent = error.message));
