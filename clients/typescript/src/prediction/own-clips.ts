/**
 * Shows the predicted clips of the player's actor, and hides the corrections to them.
 *
 * If the server starts a clip a little earlier or later than was predicted, the clip plays on from where it is, slightly
 * faster or slower, until it is in step. If another clip should be playing, the layer fades to that one from whatever
 * is on the screen. That is how a rejected run fades out.
 */

import { advanced } from "../mirror/controller.ts";
import { clamp } from "../predictor/numbers.ts";
import type { LayerRule } from "../predictor/rules.ts";
import type { ActiveClip, LayerInfo } from "../types.ts";
import { type Outlook, RETIMING_SECONDS } from "./forecast.ts";

const CORRECTING_FADE_SECONDS = 0.15;
/** The shares of its speed by which a clip is slowed down or sped up until it is in step. */
const [SLOWER, FASTER] = [0.1, 0.25];
const FARTHEST_OUT_OF_STEP_SECONDS = 0.5;

/** A layer's stay in one clip, which began on `tick`. `at` gives the layer at a moment of that stay. */
interface Stay {
  clip: string | null;
  tick: number;
  at(tick: number): ActiveClip;
}

/** Returns a layer that has just entered a clip, in a blend from `outgoing` that lasts for `fade` seconds. */
export function entering(outgoing: ActiveClip, clip: string | null, offset: number, fade: number): ActiveClip {
  return {
    actionclip: clip,
    playback_time: offset,
    previous: outgoing.actionclip,
    previous_time: outgoing.playback_time,
    transition: null,
    transition_source: null,
    transition_duration: fade,
    blend_time: 0,
    blend: 0,
    previous_speed: outgoing.playback_speed ?? 1,
    ...(outgoing.weights && { previous_weights: outgoing.weights }),
  };
}

/** One animation layer of the player's actor, as it is on the screen. */
export class OwnLayer {
  readonly #rule: LayerRule;
  readonly #info: LayerInfo;
  readonly #tickRate: number;
  /** The latest weights that the server has sent for each blend tree. A client does not mix trees itself. */
  readonly #weights = new Map<string | null, Record<string, number>>();
  #shown: { stay: Stay; isConfirmed: boolean; clip: ActiveClip } | undefined;
  /** The moment at which the stay is shown, in ticks, and the local time at which that was so. */
  #moment = 0;
  #seconds = 0;
  /** The blend into the stay: the layer as it began, and the ticks that have passed since. */
  #blend: { entered: ActiveClip; passed: number } | undefined;

  constructor(rule: LayerRule, info: LayerInfo, tickRate: number) {
    this.#rule = rule;
    this.#info = info;
    this.#tickRate = tickRate;
  }

  /**
   * Returns what to show at the moment `arrival`. `confirmed` is the server's stay as of the tick `lastTick`, and
   * `seconds` is the local time.
   */
  update(confirmed: Stay, lastTick: number, outlook: Outlook, arrival: number, seconds: number): ActiveClip {
    const passed = (seconds - this.#seconds) * this.#tickRate;
    const stays = [confirmed, ...this.#predicted(confirmed.at(lastTick), outlook)];
    const due = stays.findLast((stay) => stay === confirmed || stay.tick <= outlook.horizon) ?? confirmed;
    const [shown, same] = [this.#shown, this.#find(stays)];
    let stay = due;
    if (shown && same && stays.indexOf(same) >= stays.indexOf(due)) {
      stay = same;
      let moment = this.#moment + passed + same.tick - shown.stay.tick;
      moment += this.#ticksToMatch(same.at(moment), advanced(this.#info, shown.clip, this.#clockSeconds(passed)));
      const farthest = FARTHEST_OUT_OF_STEP_SECONDS * this.#tickRate;
      this.#moment = moment + clamp(arrival - moment, -SLOWER * passed, FASTER * passed);
      this.#moment = clamp(this.#moment, arrival - farthest, arrival + farthest);
      if (this.#blend) this.#blend.passed += passed;
    } else this.#switchTo(due, due.tick >= lastTick, same !== undefined, arrival, passed);
    const clip = this.#blended(stay.at(this.#moment));
    this.#shown = { stay, isConfirmed: stay === confirmed, clip };
    this.#seconds = seconds;
    return clip;
  }

  #clockSeconds(ticks: number): number {
    return (Math.max(0, ticks) * this.#rule.speed) / this.#tickRate;
  }

  /**
   * Returns by how many ticks to move a clip so that it is where `shown` is, if its speed has changed. The server's
   * change of speed lies a round trip back, so the clip would otherwise jump by all that it has gained since.
   */
  #ticksToMatch(clip: ActiveClip, shown: ActiveClip): number {
    const [info, speed] = [this.#info.clips[clip.actionclip ?? ""], clip.playback_speed ?? 1];
    if (!info?.speed || !speed || speed === (shown.playback_speed ?? 1)) return 0;
    const gap = shown.playback_time - clip.playback_time;
    const nearest = info.loop ? gap - Math.round(gap / info.length) * info.length : gap;
    return nearest / (info.speed * speed * this.#clockSeconds(1));
  }

  #predicted(confirmed: ActiveClip, { events }: Outlook): Stay[] {
    const { controller, name, transitions, clips } = this.#rule;
    if (confirmed.weights) this.#weights.set(confirmed.actionclip, confirmed.weights);
    return events.flatMap((event) => {
      if (event.event !== "clip" || event.controller !== controller || event.layer !== name) return [];
      const { clip, tick, offset, fade, speed } = event;
      const by = transitions[event.by ?? -1];
      const weights = this.#weights.get(clip) ?? clips.find((rule) => rule.name === clip)?.weights;
      const entered = {
        ...entering(confirmed, clip, offset, fade),
        ...(by && { transition: by.name, transition_source: by.from ?? "any" }),
        ...(weights && { weights }),
        playback_speed: speed,
      };
      return { clip, tick, at: (moment: number) => advanced(this.#info, entered, this.#clockSeconds(moment - tick)) };
    });
  }

  /** Returns the stay that is on the screen. Until the server has confirmed that stay, its tick may change. */
  #find(stays: Stay[]): Stay | undefined {
    if (!this.#shown) return undefined;
    const { stay: shown, isConfirmed } = this.#shown;
    const gap = (stay: Stay) => Math.abs(stay.tick - shown.tick);
    const leeway = isConfirmed ? 0.5 : RETIMING_SECONDS * this.#tickRate;
    const alike = stays.filter((stay) => stay.clip === shown.clip && gap(stay) <= leeway);
    return alike.sort((one, other) => gap(one) - gap(other))[0];
  }

  /** Starts to show another stay. `isNew` says that it has only just begun, and `follows` that the last was right. */
  #switchTo(stay: Stay, isNew: boolean, follows: boolean, arrival: number, passed: number): void {
    this.#moment = arrival;
    if (!this.#shown) return;
    // A clip plays from its start at once, whether its tick is still to come or it is a surprise, such as a flinch.
    if (isNew && (!follows || stay.tick > arrival)) this.#moment = stay.tick;
    const outgoing = advanced(this.#info, this.#shown.clip, this.#clockSeconds(passed));
    const { transition, transition_source, transition_duration } = stay.at(stay.tick);
    const fade = isNew ? transition_duration : CORRECTING_FADE_SECONDS;
    const entered = { ...entering(outgoing, stay.clip, 0, fade), ...(isNew && { transition, transition_source }) };
    this.#blend = { entered, passed: 0 };
  }

  /** Gives a clip the blend from what was really on the screen, in place of the blend that the rules would have. */
  #blended(clip: ActiveClip): ActiveClip {
    if (!this.#blend) return clip;
    const { previous_weights: _, previous_speed: __, ...own } = clip;
    const blend = advanced(this.#info, this.#blend.entered, this.#clockSeconds(this.#blend.passed));
    return { ...own, ...blend, playback_time: clip.playback_time };
  }
}
