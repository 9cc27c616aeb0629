/** Short-lived visual effects: damage numbers, flashes for hits, arcs for chains, and bursts where objects end. */

import type { GameEvent, Point, Shape } from "../../src/index.ts";
import { stateInfo } from "../../src/prediction/windups.ts";
import { formatNumber } from "../dom.ts";
import { COLOURS, type Scene } from "../scene.ts";
import type { Blow } from "../story/vitals.ts";

const NUMBER_SECONDS = 0.9;
const FLASH_SECONDS = 0.12;
const BURST_SECONDS = 0.3;
const MOST_SPARKS = 120;

/** One effect. `born` is the room's time when it began and `lasts` is its duration, both in seconds. */
type Spark = { born: number; lasts: number } & (
  | { is: "number"; actor: string; text: string; colour: string; side: number }
  | { is: "flash"; actor: string; shape: Shape }
  | { is: "arc"; actor: string; target: string }
  | { is: "burst"; at: Point }
);

/** The effects that are showing in one arena. */
export class Sparks {
  #live: Spark[] = [];
  #count = 0;
  /** For each actor, the latest size of each hit that expressions size, by skill and state. */
  readonly #regions = new Map<string, Map<string, Shape>>();

  /** Returns the shape with which an actor's skill hits, at the size that the server last gave for it. */
  hitShape(scene: Scene, actor: string, skill: string, state: string | undefined): Shape | null | undefined {
    return this.#regions.get(actor)?.get(`${skill}\n${state}`) ?? stateInfo(scene.game, skill, state)?.hit;
  }

  /** Shows the number for some damage or healing. */
  takeBlow(scene: Scene, { tick, actor, amount, absorbed }: Blow): void {
    const text = amount ? signed(amount) : absorbed ? `(${formatNumber(absorbed)})` : "0";
    const colour = amount < 0 ? "#ff8d7e" : amount ? "#7ddc8b" : COLOURS.shield;
    this.#addNumber(tick / scene.game.tick_rate, actor, text, colour);
  }

  /** Starts the effect, if any, that an event calls for. */
  takeEvent(scene: Scene, event: GameEvent): void {
    const born = event.tick / scene.game.tick_rate;
    if (event.event === "despawn") this.#regions.delete(event.actor);
    else if (event.event === "phase" && event.region) {
      const regions = this.#regions.get(event.actor) ?? new Map<string, Shape>();
      this.#regions.set(event.actor, regions.set(`${event.skill}\n${event.state}`, event.region));
    }
    if (event.event === "hit" && event.outcome === "cancelled")
      this.#addNumber(born, event.actor, "stopped", COLOURS.windup);
    else if (event.event === "chain" && event.target)
      this.#add({ is: "arc", born, lasts: BURST_SECONDS, actor: event.actor, target: event.target });
    else if (event.event === "status" && event.change === "resisted")
      this.#addNumber(born, event.actor, "immune", COLOURS.shield);
    else if (event.event === "phase" && event.phase === "active" && event.ends === event.tick) {
      if (event.actor !== scene.actor) this.#flash(scene, event, born);
    } else if (event.event === "own_phase" && event.phase === "active") {
      const lasts = stateInfo(scene.game, event.skill, event.state)?.lengths?.active;
      if (!lasts) this.#flash(scene, event, scene.now / scene.game.tick_rate);
    } else if (event.event === "object" && event.change === "ended" && event.x !== undefined) {
      this.#add({ is: "burst", born, lasts: BURST_SECONDS, at: [event.x, event.y ?? 0] });
    }
  }

  /** Drops the sparks that are over at this time, and returns the rest, each with an `age` from 0 to 1. */
  at(seconds: number): (Spark & { age: number })[] {
    this.#live = this.#live.filter(({ born, lasts }) => seconds < born + lasts);
    return this.#live.map((spark) => ({ ...spark, age: Math.max(0, seconds - spark.born) / spark.lasts }));
  }

  clear(): void {
    this.#live = [];
    this.#count = 0;
  }

  /** Shows the shape of a hit that is over in an instant. */
  #flash(scene: Scene, { actor, skill, state }: { actor: string; skill: string; state: string }, born: number): void {
    const shape = this.hitShape(scene, actor, skill, state);
    if (shape) this.#add({ is: "flash", born, lasts: FLASH_SECONDS, actor, shape });
  }

  #addNumber(born: number, actor: string, text: string, colour: string): void {
    this.#add({ is: "number", born, lasts: NUMBER_SECONDS, actor, text, colour, side: (this.#count++ % 3) - 1 });
  }

  #add(spark: Spark): void {
    if (this.#live.push(spark) > MOST_SPARKS) this.#live.shift();
  }
}

const signed = (amount: number) => (amount > 0 ? `+${formatNumber(amount)}` : formatNumber(amount));
