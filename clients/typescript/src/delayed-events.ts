/**
 * Holds back the events that show another actor moving or acting, until that actor is drawn at their tick.
 *
 * A game plays sounds and effects from these events. Heard on arrival, they would come before the pose and the clip
 * that they belong to, by the whole `interpolation`.
 */

import type { GameEvent } from "./types.ts";

const DELAYED = ["phase", "hit", "motion", "clip", "clip_event", "mix", "controller"];

/** The events of one room that wait for their moment, oldest first. */
export class DelayedEvents {
  readonly #call: (event: GameEvent) => void;
  readonly #secondsUntil: (tick: number) => number;
  #waiting: GameEvent[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `secondsUntil` says how long it is until other actors are drawn at a tick. */
  constructor(call: (event: GameEvent) => void, secondsUntil: (tick: number) => number) {
    this.#call = call;
    this.#secondsUntil = secondsUntil;
  }

  /** Passes a tick's events on, each at once or when it is due. `own` is the id of the player's actor. */
  add(events: GameEvent[], own: string | null): void {
    for (const event of events) {
      // No event of an actor may follow its despawn.
      if (event.event === "despawn") this.#release(({ actor }) => actor === event.actor);
      if (event.actor !== own && DELAYED.includes(event.event)) this.#waiting.push(event);
      else this.#call(event);
    }
    this.#releaseDue();
  }

  /** Passes on every waiting event, because the state that they belong to is about to go. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#release(() => true);
  }

  #releaseDue(): void {
    this.#release(({ tick }) => this.#secondsUntil(tick) <= 0);
    clearTimeout(this.#timer);
    const [next] = this.#waiting;
    if (next) this.#timer = setTimeout(() => this.#releaseDue(), Math.ceil(this.#secondsUntil(next.tick) * 1000));
  }

  #release(isDue: (event: GameEvent) => boolean): void {
    const [due, later]: [GameEvent[], GameEvent[]] = [[], []];
    for (const event of this.#waiting) (isDue(event) ? due : later).push(event);
    this.#waiting = later;
    for (const event of due) this.#call(event);
  }
}
