/**
 * The client's copy of one animation controller.
 *
 * The server sends an event when a layer enters a clip, and nothing while the clip plays. The client works out the
 * playback position from the controller's clock, with the same arithmetic as the server.
 */

import type {
  ActiveClip,
  ClipInfo,
  ControllerSettings,
  ControllerState,
  Events,
  Game,
  LayerInfo,
  LayerState,
} from "../types.ts";

/** A time within this many seconds of the end of a clip or a blend counts as the end, which absorbs rounding errors. */
const EPSILON = 1e-6;

const NO_CLIP: ActiveClip = {
  actionclip: null,
  playback_time: 0,
  previous: null,
  previous_time: 0,
  transition: null,
  transition_source: null,
  transition_duration: 0,
  blend_time: 0,
  blend: 1,
};

/** Returns the position in a clip that has played for `seconds` since it was at `from`. */
function positionAfter(clip: ClipInfo | undefined, from: number, seconds: number): number {
  if (!clip) return 0;
  const time = from + seconds * clip.speed;
  if (!clip.loop) return Math.max(0, Math.min(time, clip.length));
  return Math.max(0, time - Math.floor((time + EPSILON) / clip.length) * clip.length);
}

/** Returns what a layer is playing once `seconds` more have passed on its controller's clock. */
export function advanced(layer: LayerInfo, was: ActiveClip, seconds: number): ActiveClip {
  const duration = was.transition_duration;
  const isBlending = was.blend_time + seconds + EPSILON < duration;
  const blended = isBlending ? seconds : duration - was.blend_time;
  const clip = (name: string | null) => (name === null ? undefined : layer.clips[name]);
  return {
    actionclip: was.actionclip,
    playback_time: positionAfter(clip(was.actionclip), was.playback_time, seconds * (was.playback_speed ?? 1)),
    previous: was.previous,
    previous_time: positionAfter(clip(was.previous), was.previous_time, blended * (was.previous_speed ?? 1)),
    transition: isBlending ? was.transition : null,
    transition_source: isBlending ? was.transition_source : null,
    transition_duration: isBlending ? duration : 0,
    blend_time: isBlending ? was.blend_time + seconds : 0,
    blend: isBlending ? (was.blend_time + seconds) / duration : 1,
    ...((was.playback_speed ?? 1) !== 1 && { playback_speed: was.playback_speed }),
    ...((was.previous_speed ?? 1) !== 1 && { previous_speed: was.previous_speed }),
    ...(was.weight !== undefined && { weight: was.weight }),
    ...(was.weights && { weights: was.weights }),
    ...(isBlending && was.previous_weights && { previous_weights: was.previous_weights }),
  };
}

/** One animation controller of an actor. */
export class MirroredController {
  readonly #game: Game;
  readonly #uid: number;
  #settings: ControllerSettings;
  /** The last tick on which an event showed that the controller updated. */
  #synced: number;
  /** What the controller's clock read, in seconds, on the tick when its settings last changed. */
  #anchor: { tick: number; time: number };
  /** For each layer, the last ActiveClip that the server sent, and what the controller's clock read at that moment. */
  readonly #clips = new Map<string, { clip: ActiveClip; at: number }>();

  constructor(game: Game, { uid, asset, fps, speed, enabled, sync_time, layers }: ControllerState) {
    this.#game = game;
    this.#uid = uid;
    this.#settings = { asset, fps, speed, enabled };
    this.#synced = Math.round(sync_time * game.tick_rate);
    this.#anchor = { tick: this.#synced, time: 0 };
    for (const layer of layers) this.enter(this.#synced, layer.layer, layer);
  }

  get synced(): number {
    return this.#synced;
  }

  get layers(): LayerInfo[] {
    const { asset } = this.#settings;
    return asset === null ? [] : (this.#game.controllers[asset]?.layers ?? []);
  }

  configure(tick: number, { asset, fps, speed, enabled }: ControllerSettings): void {
    this.#anchor = { tick, time: this.#timeAt(tick) };
    this.#synced = tick;
    if (asset !== this.#settings.asset) this.#clips.clear();
    this.#settings = { asset, fps, speed, enabled };
  }

  enter(tick: number, layer: string, clip: ActiveClip): void {
    this.#synced = tick;
    this.#clips.set(layer, { clip, at: this.#timeAt(tick) });
  }

  /** Changes the speed and weights of a layer's clip, which plays on from its current position. */
  remix(tick: number, { layer, playback_speed, weight, weights }: Events["mix"]): void {
    const clip = this.playing(tick).find((playing) => playing.layer === layer);
    if (clip)
      this.enter(tick, layer, { ...clip, playback_speed, weight: weight ?? clip.weight, ...(weights && { weights }) });
  }

  /** Returns what each layer is playing at a moment that may lie between two ticks. It ignores `fps`, to be smooth. */
  playing(tick: number): LayerState[] {
    const now = this.#timeAt(tick);
    return this.layers.map((layer) => {
      const held = this.#clips.get(layer.name);
      const clip = held ? advanced(layer, held.clip, Math.max(0, now - held.at)) : NO_CLIP;
      return { layer: layer.name, weight: layer.weight, ...clip };
    });
  }

  /** Returns the state that the server shows at the end of a tick, which is that of the controller's last update. */
  state(tick: number): ControllerState {
    const synced = this.#lastSync(tick);
    const layers = this.playing(synced);
    const terminated = layers.length > 0 && layers.every((layer) => layer.actionclip === null);
    return { uid: this.#uid, ...this.#settings, terminated, sync_time: synced / this.#game.tick_rate, layers };
  }

  #timeAt(tick: number): number {
    const { enabled, speed } = this.#settings;
    return this.#anchor.time + (enabled ? ((tick - this.#anchor.tick) * speed) / this.#game.tick_rate : 0);
  }

  /** Returns the last tick, up to this one, on which the controller updated. A low `fps` skips ticks. */
  #lastSync(tick: number): number {
    const { enabled, fps } = this.#settings;
    const rate = this.#game.tick_rate;
    if (!enabled) return this.#synced;
    return Math.max(this.#synced, fps ? Math.ceil((Math.floor((tick * fps) / rate) * rate) / fps) : tick);
  }
}
