/** Runs the state machine of each animation layer, and plays the clips of runs. */

import type { Actor } from "./actor.ts";
import { clamp } from "./numbers.ts";
import type { ClipRule, Layer, LayerRule, Run, SkillRule, TransitionRule } from "./rules.ts";

/** A time within this many seconds of a boundary has reached the boundary. */
const EPSILON = 1e-6;
const FASTEST_CLIP = 1000;

export const layerKey = (controller: string, layer: string) => `${controller}/${layer}`;
const rounded = (value: number, scale: number) => Math.round(value * scale) / scale;

/** One animation layer of the predicted actor. */
export class LayerMachine {
  readonly #actor: Actor;
  readonly #rule: LayerRule;
  readonly #layer: Layer;

  constructor(actor: Actor, rule: LayerRule) {
    this.#actor = actor;
    this.#rule = rule;
    this.#layer = actor.state.layers.get(layerKey(rule.controller, rule.name)) as Layer;
  }

  /** Plays a run's clip if that belongs on this layer, and returns whether it did. */
  play(skill: SkillRule, run: Run, fade?: number): boolean {
    const animation = skill.states[run.step]?.animation;
    if (animation?.controller !== this.#rule.controller || animation.layer !== this.#rule.name) return false;
    const seconds = (run.lengths.windup + run.lengths.active + run.lengths.recovery) / this.#actor.rules.tick_rate;
    const speed = animation.seconds !== null && seconds ? animation.seconds / seconds : run.speed;
    this.#enter(animation.clip, 0, fade ?? animation.fade, null, Math.max(1e-4, rounded(speed, 1e4)));
    this.#layer.skill = skill.id;
    return true;
  }

  /** Has the next update take the layer off the clip of a run that has ended. */
  endRun(skill: SkillRule, run: Run): void {
    if (this.#layer.skill !== skill.id) return;
    this.#layer.skill = null;
    this.#layer.hand_back = skill.states[run.step]?.animation?.fade ?? 0;
  }

  /** Passes the clip's events and takes at most one transition. Returns the triggers that this uses up. */
  update(): string[] {
    const [layer, clip, { fps, transitions }] = [this.#layer, this.#clip(this.#layer.clip), this.#rule];
    const frameOf = (tick: number) => Math.floor((tick * fps) / this.#actor.rules.tick_rate);
    if (!clip || (fps && frameOf(this.#actor.tick) === frameOf(this.#actor.tick - 1))) return [];
    this.#passEvents(clip);
    if (layer.entered === this.#actor.tick) return [];
    if (!this.#isBlending()) layer.by = null;
    const by = transitions[layer.by ?? -1];
    const isSkipped = (way: TransitionRule) => way.to === clip.name && way.to_self === "skip";
    const fromAny = transitions.find((way) => way.from === null && !isSkipped(way) && this.#holds(way));
    if (fromAny?.to === clip.name && (fromAny.to_self === "stay" || fromAny === by)) return [];
    const way = fromAny ?? this.#wayOut(clip, by);
    if (!way) return layer.hand_back === null ? [] : this.#handBack(layer.hand_back);
    const relative = (way.duration * clip.length) / (Math.abs(clip.speed * layer.speed) || 1);
    this.#enter(way.to, way.offset, way.relative ? rounded(relative, 1e6) : way.duration, transitions.indexOf(way));
    return way.triggers;
  }

  #clip(name: string | null): ClipRule | undefined {
    return this.#rule.clips.find((clip) => clip.name === name);
  }

  #holds(way: TransitionRule | undefined): boolean {
    return way !== undefined && this.#actor.evaluate(way.when) !== 0;
  }

  /** Returns the seconds on the controller's clock since the layer entered its clip. */
  #elapsed(): number {
    return ((this.#actor.tick - this.#layer.entered) * this.#rule.speed) / this.#actor.rules.tick_rate;
  }

  #isBlending(): boolean {
    return this.#elapsed() + EPSILON < this.#layer.fade;
  }

  /** Returns the open transition out of the clip, or a rival of the transition `by` that is blending now. */
  #wayOut(clip: ClipRule, by: TransitionRule | undefined): TransitionRule | undefined {
    const [layer, { transitions }] = [this.#layer, this.#rule];
    const rival = by?.rivals.map((index) => transitions[index]).find((way) => this.#holds(way));
    if ((!layer.interruptible && this.#isBlending()) || (rival && by?.rivals_first)) return rival;
    const progress = layer.travelled + Math.abs(this.#elapsed() * clip.speed * layer.speed);
    for (const way of transitions) {
      let exit = way.exit_time ?? 0;
      // On a loop, an exit time within one lap comes round again on every lap.
      if (clip.loop && way.exit_time !== null && exit <= 1)
        exit += Math.floor((layer.looked + EPSILON) / clip.length - exit) + 1;
      if (way.from === clip.name && progress + EPSILON >= exit * clip.length && this.#holds(way)) return way;
    }
    layer.looked = progress;
    return rival;
  }

  /** Fades to another run's clip, or else to where the entry clip leads, or else to the entry clip. */
  #handBack(fade: number): string[] {
    for (const skill of this.#actor.rules.skills) {
      const run = this.#actor.state.runs.get(skill.id);
      if (run && this.play(skill, run, fade)) return [];
    }
    const { entry, transitions } = this.#rule;
    const way = transitions.find((way) => way.from === entry && way.exit_time === null && way.to && this.#holds(way));
    this.#enter(way?.to ?? entry, way?.offset ?? 0, fade, null);
    return way?.triggers ?? [];
  }

  /** Enters a clip, and takes the layers that follow this one along. */
  #enter(name: string | null, start: number, fade: number, by: number | null, runSpeed = 1): void {
    const [actor, rule, clip] = [this.#actor, this.#rule, this.#clip(name)];
    let speed = rounded(runSpeed * clamp(actor.evaluate(clip?.factor ?? 1), -FASTEST_CLIP, FASTEST_CLIP), 1e4);
    // A layer in the same clip as the layer that it follows keeps to the same fraction of that clip's length.
    const leader = actor.rules.layers.find(
      (other) => other.controller === rule.controller && other.name === rule.follows,
    );
    const led = leader && actor.state.layers.get(layerKey(leader.controller, leader.name));
    const ledClip = led?.clip === name ? leader?.clips.find((other) => other.name === name) : undefined;
    if (led && ledClip?.length && clip?.speed)
      speed = (((ledClip.speed * led.speed) / ledClip.length) * clip.length) / clip.speed;
    const rate = (clip?.speed ?? 0) * speed;
    const offset = clip && rate < 0 ? clip.length - start : start;
    const interruptible = rule.transitions[by ?? -1]?.interruptible ?? true;
    // `heard` starts just short of the offset, so that a clip event which is exactly there still passes.
    const heard = offset + (rate < 0 ? 2 : -2) * EPSILON;
    const timing = { entered: actor.tick, offset, travelled: start, looked: start, heard, speed, fade };
    Object.assign(this.#layer, { clip: name, by, interruptible, skill: null, hand_back: null, ...timing });
    actor.emit({ event: "clip", controller: rule.controller, layer: rule.name, clip: name, offset, fade, speed, by });
    for (const other of actor.rules.layers) {
      if (other.controller !== rule.controller || other.follows !== rule.name) continue;
      const follower = new LayerMachine(actor, other);
      const scale = clip?.length ? (follower.#clip(name)?.length ?? 0) / clip.length : 1;
      follower.#enter(name, start * scale, fade, null);
    }
  }

  #passEvents(clip: ClipRule): void {
    const [layer, { controller, name: layerName }] = [this.#layer, this.#rule];
    const sign = clip.speed * layer.speed < 0 ? -1 : 1;
    const since = sign * layer.heard;
    layer.heard = layer.offset + this.#elapsed() * clip.speed * layer.speed;
    const coming = clip.events.map(({ name, at, value }) => {
      const laps = clip.loop ? Math.floor((since + EPSILON - sign * at) / clip.length) + 1 : 0;
      return { name, value, occurs: sign * at + laps * clip.length };
    });
    for (const { name, value, occurs } of coming.sort((one, other) => one.occurs - other.occurs)) {
      if (occurs > since + EPSILON && occurs <= sign * layer.heard + EPSILON)
        this.#actor.emit({ event: "clip_event", controller, layer: layerName, clip: clip.name, name, value });
    }
  }
}
