/**
 * Draws a room's actors with three.js. `bindActor` gives one actor a glTF model, and `bindRoom` does so for them all.
 *
 * Castline's plane is the ground: its +x is three.js's +x, and its +y is three.js's -z. A model faces +z, as in glTF.
 */

import { type AnimationClip, Group, MathUtils, type Object3D, PropertyBinding, SkinnedMesh } from "three";
import type { Room } from "../room.ts";
import type { ActorState, LayerInfo, Names } from "../types.ts";
import { isCut, type Layer, layerOf } from "./playing.ts";
import { type Model, Rig } from "./rig.ts";

export type { Model } from "./rig.ts";

/** How to bind actors to models. */
export interface BindOptions {
  /**
   * The model's animation for a clip or for a motion of a blend tree, where their names differ by more than capitals.
   * Null says that the model has none on purpose.
   */
  animations?: Record<string, string | null>;
  /** The name of the controller to play. The default is the actor's first. */
  controller?: string;
  /** The seconds over which a sudden change of pose or of facing is spread. The default is 0.1, and 0 allows cuts. */
  smoothing?: number;
}

/** An actor's own copy of a model. */
export interface BoundActor {
  /** Add this to your scene. Its one child is the copy of the model, which you may scale or turn. */
  readonly object: Object3D;
  /** Places and poses the model. Call this on every frame. The model is hidden while the room lacks the actor. */
  update(): void;
  /** Takes the model out of the scene, and frees what this copy holds on the GPU. */
  dispose(): void;
}

/** The models of all the actors in a room. */
export interface BoundRoom {
  /** Add this to your scene. It holds every actor's `object`. */
  readonly object: Object3D;
  /** The actors that have models, by id. */
  readonly actors: ReadonlyMap<string, BoundActor>;
  /** Adds and removes models as actors come and go, and updates each. Call this on every frame. */
  update(): void;
  /** Disposes of every actor's model. */
  dispose(): void;
}

const DEFAULT_SMOOTHING = 0.1;
const warnings = new WeakMap<Model, Set<string>>();

/**
 * Binds an actor to a copy of a model, so that one loaded model serves any number of actors. The console gets one
 * warning for each animation or masked bone that the model turns out to lack.
 */
export function bindActor<N extends Names>(
  typedRoom: Room<N>,
  actor: string,
  model: Model,
  options: BindOptions = {},
): BoundActor {
  const room = typedRoom as unknown as Room;
  const { controller, smoothing = DEFAULT_SMOOTHING } = options;
  const rig = new Rig(model);
  const object = new Group().add(rig.object);
  const find = (name: string) => animationOf(model, name, options.animations?.[name]);
  let shown: { layers: Layer[]; at: number } | undefined;
  let frozenWeight = 0;

  function currentLayers(): Layer[] {
    const { controllers } = room.state(actor);
    const asset = controllers[controller ?? Object.keys(controllers)[0] ?? ""]?.asset;
    const infos = room.game.controllers[asset ?? ""]?.layers ?? [];
    return room.clips(actor, controller).flatMap((state) => {
      const info = infos.find(({ name }) => name === state.layer);
      if (info && !shown) checkMask(model, info);
      return info ? [layerOf(info, state, find)] : [];
    });
  }

  function place(share: number): void {
    const pose = room.pose(actor);
    if (!pose) return;
    object.position.set(pose.x, object.position.y, -pose.y);
    const turn = MathUtils.degToRad(pose.facing + 90) - object.rotation.y;
    object.rotation.y += (MathUtils.euclideanModulo(turn + Math.PI, 2 * Math.PI) - Math.PI) * share;
  }

  return {
    object,
    update() {
      object.visible = room.actors.includes(actor);
      if (!object.visible) {
        shown = undefined;
        return;
      }
      const [layers, at] = [currentLayers(), performance.now() / 1000];
      const seconds = shown ? at - shown.at : Infinity;
      if (shown && smoothing && isCut(shown.layers, layers, seconds)) {
        rig.freeze();
        frozenWeight = 1;
      }
      frozenWeight = smoothing ? Math.max(0, frozenWeight - seconds / smoothing) : 0;
      rig.pose(layers, frozenWeight);
      // A turn closes all but a twentieth of its gap within the smoothing time.
      place(smoothing ? 1 - Math.exp((-3 * seconds) / smoothing) : 1);
      shown = { layers, at };
    },
    dispose() {
      object.removeFromParent();
      object.traverse((node) => node instanceof SkinnedMesh && node.skeleton.dispose());
    },
  };
}

/**
 * Gives each of a room's actors a model, for as long as the actor is in view.
 * @param model The model for every actor, or a function that chooses one. An actor for which that gives undefined is
 * not drawn. The function is called again when an actor changes kind.
 */
export function bindRoom<N extends Names>(
  room: Room<N>,
  model: Model | ((actor: ActorState<N>) => Model | undefined),
  options: BindOptions = {},
): BoundRoom {
  const object = new Group();
  const actors = new Map<string, BoundActor>();
  const kinds = new Map<string, string>();

  function unbind(actor: string): void {
    actors.get(actor)?.dispose();
    actors.delete(actor);
    kinds.delete(actor);
  }

  function bind(state: ActorState<N>): void {
    unbind(state.actor);
    kinds.set(state.actor, state.kind);
    const chosen = typeof model === "function" ? model(state) : state.body && model;
    if (!chosen) return;
    const bound = bindActor(room, state.actor, chosen, options);
    actors.set(state.actor, bound);
    object.add(bound.object);
  }

  return {
    object,
    actors,
    update() {
      const present = new Set(room.actors);
      for (const actor of kinds.keys()) if (!present.has(actor)) unbind(actor);
      for (const actor of present) {
        const state = room.state(actor);
        if (kinds.get(actor) !== state.kind) bind(state);
        actors.get(actor)?.update();
      }
    },
    dispose() {
      for (const actor of kinds.keys()) unbind(actor);
    },
  };
}

function animationOf(model: Model, name: string, renamed: string | null = name): AnimationClip | undefined {
  if (renamed === null) return undefined;
  const { animations } = model;
  const found =
    animations.find((animation) => animation.name === renamed) ??
    animations.find((animation) => animation.name.toLowerCase() === renamed.toLowerCase());
  if (!found) {
    const known = animations.map((animation) => animation.name).join(", ") || "none";
    warnOnce(model, `the model has no animation "${renamed}"; it has ${known}. Map "${name}" in \`animations\`.`);
  }
  return found;
}

function checkMask(model: Model, { name, mask = [] }: LayerInfo): void {
  for (const bone of mask) {
    if (!model.scene.getObjectByName(PropertyBinding.sanitizeNodeName(bone))) {
      warnOnce(model, `the model has no bone "${bone}", which the mask of the layer "${name}" names.`);
    }
  }
}

function warnOnce(model: Model, message: string): void {
  const given = warnings.get(model) ?? new Set();
  if (!given.has(message)) console.warn(`Castline: ${message}`);
  warnings.set(model, given.add(message));
}
