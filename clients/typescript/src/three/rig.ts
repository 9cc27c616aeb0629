/**
 * Poses a copy of a model from layers of animations.
 *
 * three.js's `AnimationMixer` averages all of its actions, and so has no layers or masks. The rig samples the tracks
 * itself, and lays each layer over those before it.
 */

import {
  type AnimationClip,
  AnimationUtils,
  type Interpolant,
  type KeyframeTrack,
  type Object3D,
  PropertyBinding,
  Quaternion,
} from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Layer } from "./playing.ts";

/** One animated property of one node, such as a bone's rotation. */
interface Channel {
  binding: { setValue(buffer: number[], offset: number): void };
  /** The names of the node and of every node above it, any of which a mask may name. */
  lineage: string[];
  isRotation: boolean;
  rest: number[];
  value: number[];
  /** The value when the pose was last frozen. */
  frozen: number[];
  /** The average of the current layer's animations so far, and the sum of their weights. */
  mixed: number[];
  mixedWeight: number;
}

type Sampler = { channel: Channel; interpolant: Interpolant };

/** A model as `GLTFLoader` gives it. */
export interface Model {
  scene: Object3D;
  animations: AnimationClip[];
}

const additiveCopies = new WeakMap<AnimationClip, AnimationClip>();
const [turn, added] = [new Quaternion(), new Quaternion()];

export class Rig {
  readonly object: Object3D;
  readonly #original: Object3D;
  /** The copy of each of the model's nodes. A track names an unnamed node by its uuid, which the copy lacks. */
  readonly #copies = new Map<unknown, Object3D | undefined>();
  readonly #channels = new Map<string, Channel>();
  readonly #samplers = new Map<AnimationClip, Sampler[]>();

  constructor(model: Model) {
    this.#original = model.scene;
    this.object = clone(model.scene);
    const copies: Object3D[] = [];
    this.object.traverse((node) => copies.push(node));
    model.scene.traverse((node) => this.#copies.set(node, copies[this.#copies.size]));
  }

  /** Remembers the present pose, for `pose` to fade out of. */
  freeze(): void {
    for (const channel of this.#channels.values()) channel.frozen = [...channel.value];
  }

  /** Poses the model. `frozenWeight` is how much of the frozen pose still shows, from 0 to 1. */
  pose(layers: Layer[], frozenWeight: number): void {
    for (const { value, rest } of this.#channels.values()) value.splice(0, value.length, ...rest);
    for (const layer of layers) if (layer.weight > 0) this.#lay(layer);
    for (const channel of this.#channels.values()) {
      if (frozenWeight > 0) mix(channel, channel.value, channel.frozen, frozenWeight);
      channel.binding.setValue(channel.value, 0);
    }
  }

  #lay({ info, weight, parts }: Layer): void {
    const isAdditive = info.mode === "additive";
    const mask = info.mask?.map(PropertyBinding.sanitizeNodeName);
    for (const part of parts) {
      const animation = isAdditive ? asAdditive(part.animation) : part.animation;
      for (const { channel, interpolant } of this.#samplersOf(animation)) {
        if (mask && !mask.some((bone) => channel.lineage.includes(bone))) continue;
        const sample = interpolant.evaluate(part.share * animation.duration);
        if (isAdditive) add(channel, sample, part.weight * weight);
        else {
          channel.mixedWeight += part.weight;
          mix(channel, channel.mixed, sample, part.weight / channel.mixedWeight);
        }
      }
    }
    // Where some of the layer's animations leave a bone alone, the layers below show through by that much.
    for (const channel of this.#channels.values()) {
      if (channel.mixedWeight > 0)
        mix(channel, channel.value, channel.mixed, Math.min(1, channel.mixedWeight) * weight);
      channel.mixedWeight = 0;
    }
  }

  #samplersOf(animation: AnimationClip): Sampler[] {
    const samplers =
      this.#samplers.get(animation) ??
      animation.tracks.flatMap((track) => {
        const channel = this.#channels.get(track.name) ?? this.#newChannel(track);
        const sampled = track as KeyframeTrack & { createInterpolant(): Interpolant };
        return channel ? [{ channel, interpolant: sampled.createInterpolant() }] : [];
      });
    this.#samplers.set(animation, samplers);
    return samplers;
  }

  #newChannel(track: KeyframeTrack): Channel | undefined {
    const { nodeName, propertyName } = PropertyBinding.parseTrackName(track.name);
    const node = this.#copies.get(PropertyBinding.findNode(this.#original, nodeName));
    if (!node) return undefined;
    const binding = PropertyBinding.create(node, `.${propertyName}`) as unknown as Channel["binding"] & {
      getValue(buffer: number[], offset: number): void;
    };
    const [lineage, rest]: [string[], number[]] = [[node.name], []];
    node.traverseAncestors(({ name }) => lineage.push(name));
    binding.getValue(rest, 0);
    const copies = { value: [...rest], frozen: [...rest], mixed: [...rest] };
    const channel = { binding, lineage, isRotation: propertyName === "quaternion", rest, ...copies, mixedWeight: 0 };
    this.#channels.set(track.name, channel);
    return channel;
  }
}

function asAdditive(animation: AnimationClip): AnimationClip {
  const copy = additiveCopies.get(animation) ?? AnimationUtils.makeClipAdditive(animation.clone());
  additiveCopies.set(animation, copy);
  return copy;
}

/** Moves `value` towards `other` by a share from 0 to 1. */
function mix({ isRotation }: Channel, value: number[], other: ArrayLike<number>, share: number): void {
  if (isRotation) turn.fromArray(value).slerp(added.fromArray(other), share).toArray(value);
  else for (const [index, number] of value.entries()) value[index] = number + ((other[index] ?? 0) - number) * share;
}

function add({ isRotation, value }: Channel, change: ArrayLike<number>, weight: number): void {
  if (isRotation) {
    turn.identity().slerp(added.fromArray(change), weight);
    added.fromArray(value).multiply(turn).toArray(value);
  } else for (const [index, number] of value.entries()) value[index] = number + (change[index] ?? 0) * weight;
}
