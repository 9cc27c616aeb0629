/** Works out, from an actor's ActiveClips, which of a model's animations play, at what times and with what weights. */

import type { AnimationClip } from "three";
import type { ClipInfo, LayerInfo, LayerState } from "../types.ts";

/** One animation that has a part in a layer's pose. `share` is how far through it is, from 0 to 1. */
export interface Part {
  animation: AnimationClip;
  share: number;
  weight: number;
  /** About how many times a second the animation runs through, whichever way it goes. */
  laps: number;
}

export interface Layer {
  info: LayerInfo;
  weight: number;
  parts: Part[];
}

type Find = (name: string) => AnimationClip | undefined;

/** Lists the parts of a layer: the current clip and the one that fades out, each of which may be a blend tree. */
export function layerOf(info: LayerInfo, state: LayerState, find: Find): Layer {
  const partsOf = (name: string | null, time: number, speed = 1, weight: number, motions?: Record<string, number>) => {
    const clip: ClipInfo | undefined = info.clips[name ?? ""];
    if (name === null || !clip) return [];
    // The server's length rules, so an animation of another length is stretched to fit.
    const share = clip.length ? time / clip.length : 0;
    const laps = clip.length ? Math.abs(clip.speed * speed) / clip.length : 0;
    return Object.entries(motions ?? { [name]: 1 }).flatMap(([motion, mix]): Part[] => {
      const animation = weight * mix > 0 ? find(motion) : undefined;
      const isReversed = (clip.motions?.[motion] ?? 1) < 0;
      return animation ? [{ animation, share: isReversed ? 1 - share : share, weight: weight * mix, laps }] : [];
    });
  };
  const parts = [
    ...partsOf(state.previous, state.previous_time, state.previous_speed, 1 - state.blend, state.previous_weights),
    ...partsOf(state.actionclip, state.playback_time, state.playback_speed, state.blend, state.weights),
  ];
  return { info, weight: Math.min(1, state.weight), parts };
}

/** A change of weight that is quicker than a cross-fade of this many seconds is a cut. */
const QUICKEST_FADE = 0.04;
/** An animation that moves this many times faster than it should, and a little more, has skipped. */
const SKIP = { factor: 2, share: 0.01 };

/**
 * Says whether the pose cuts between two frames. That happens when a third clip interrupts a cross-fade, when a blend
 * tree's weights step, and when the server overrules a prediction.
 */
export function isCut(before: Layer[], after: Layer[], seconds: number): boolean {
  const weigh = (layers: Layer[]) =>
    layers.flatMap(({ info, weight, parts }) =>
      parts.map((part) => ({ ...part, layer: info.name, weight: part.weight * weight })),
    );
  const unmatched = weigh(before);
  let changed = 0;
  for (const part of weigh(after)) {
    const index = unmatched.findIndex((earlier) => {
      const moved = Math.abs(earlier.share - part.share);
      const most = SKIP.factor * Math.max(part.laps, earlier.laps) * seconds + SKIP.share;
      return earlier.layer === part.layer && earlier.animation === part.animation && Math.min(moved, 1 - moved) <= most;
    });
    const [earlier] = index < 0 ? [] : unmatched.splice(index, 1);
    changed = Math.max(changed, Math.abs(part.weight - (earlier?.weight ?? 0)));
  }
  return Math.max(changed, ...unmatched.map((part) => part.weight)) > seconds / QUICKEST_FADE + Number.EPSILON;
}
