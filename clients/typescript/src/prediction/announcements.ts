/**
 * Tells game code what the player's own actor does, as soon as that is predicted and only once.
 *
 * The same phase is predicted again after every tick, and the server then reports it too. So each event that has been
 * announced stays on a list until the server's own arrives. An event that matches one on the list is not announced
 * again. One that is on the list and is no longer predicted was wrong.
 */

import type { Predicted } from "../predictor/actor.ts";
import type { GameEvent } from "../types.ts";
import { type Outlook, RETIMING_SECONDS } from "./forecast.ts";

export type Launch = Extract<Predicted, { event: "launch" }>;
/** An event that the client makes for itself, without its `actor`. */
export type Announcement = { event: string; tick: number; [field: string]: unknown };

interface Announced {
  event: Predicted;
  /** A number that no other announcement of this room has. */
  id: number;
  /** The tick for which the event is predicted now, which may no longer be the event's own. */
  tick: number;
}

/** Returns what two events have in common if they are the same thing, or undefined for one that is not announced. */
function identity(event: Predicted | GameEvent): string | undefined {
  if (event.event === "phase") return JSON.stringify([event.skill, event.state, event.phase]);
  if (event.event === "clip_event") return JSON.stringify([event.controller, event.layer, event.clip, event.name]);
  const isLaunch = event.event === "launch" || (event.event === "object" && event.change === "made");
  return isLaunch ? event.name : undefined;
}

/** Returns the event by which game code hears of a phase or a clip event, whoever was first to know of it. */
function heard(event: Predicted | GameEvent, predicted: boolean): Announcement[] {
  const { tick } = event;
  if (event.event === "phase")
    return [{ event: "own_phase", tick, skill: event.skill, state: event.state, phase: event.phase, predicted }];
  if (event.event !== "clip_event") return [];
  const { controller, layer, clip, name, value } = event;
  return [{ event: "own_clip_event", tick, controller, layer, clip, name, value, predicted }];
}

/** Returns the news about a predicted run, if the announced event is the start of one. */
function ofRun(name: string, { event, id }: Announced, tick: number, more = {}): Announcement[] {
  if (event.event !== "phase" || event.phase !== "requested") return [];
  return [{ event: name, tick, run: id, skill: event.skill, state: event.state, ...more }];
}

/** The predicted events of one room that the server has not reported yet. */
export class Announcements {
  #awaited: Announced[] = [];
  #lastId = 0;
  #reviewed: Outlook | undefined;

  /** The projectiles that have been predicted and that the server has not reported yet, each with its id. */
  get launches(): [number, Launch][] {
    return this.#awaited.flatMap(({ id, event }): [number, Launch][] =>
      event.event === "launch" ? [[id, event]] : [],
    );
  }

  /**
   * Takes the server's events about the player's actor, and returns what to announce. `replace` is called with each
   * predicted projectile that the server has now reported, and with the `uid` of the server's.
   */
  confirm(events: GameEvent[], replace: (id: number, launch: Launch, uid: number) => void): Announcement[] {
    return events.flatMap((event) => {
      const key = identity(event);
      if (key === undefined) return [];
      const index = this.#awaited.findIndex((awaited) => identity(awaited.event) === key);
      const [awaited] = index < 0 ? [] : this.#awaited.splice(index, 1);
      if (!awaited) return heard(event, false);
      if (awaited.event.event === "launch" && event.event === "object") replace(awaited.id, awaited.event, event.uid);
      const by = event.tick - awaited.event.tick;
      return by ? ofRun("run_retimed", awaited, event.tick, { by }) : ofRun("run_confirmed", awaited, event.tick);
    });
  }

  /** Compares the list with the latest prediction, or with none, and returns what to announce. */
  review(outlook: Outlook | undefined): Announcement[] {
    if (outlook === this.#reviewed && (outlook || !this.#awaited.length)) return [];
    this.#reviewed = outlook;
    const { events = [], horizon = 0 } = outlook ?? {};
    const leeway = RETIMING_SECONDS * (outlook?.rules.tick_rate ?? 0);
    const unmatched = new Map(this.#awaited.map((awaited) => [awaited, identity(awaited.event)]));
    const news: Announcement[] = [];
    for (const event of events) {
      const key = identity(event);
      const [match] =
        [...unmatched].find(([{ tick }, other]) => other === key && Math.abs(tick - event.tick) <= leeway) ?? [];
      if (match) {
        unmatched.delete(match);
        match.tick = event.tick;
      } else if (key !== undefined && event.tick <= horizon) {
        const awaited = { event, id: ++this.#lastId, tick: event.tick };
        this.#awaited.push(awaited);
        news.push(...ofRun("run_predicted", awaited, event.tick), ...heard(event, true));
      }
    }
    this.#awaited = this.#awaited.filter((awaited) => !unmatched.has(awaited));
    return [...[...unmatched.keys()].flatMap((wrong) => ofRun("run_rejected", wrong, wrong.event.tick)), ...news];
  }
}
