/** Keeps an actor's recent animation, so that its clips can be drawn at the same past moment as its body. */

import type { Game } from "../types.ts";
import { MirroredController } from "./controller.ts";
import { KEPT_SECONDS } from "./trail.ts";

/** Copies of one actor's controllers, each from just before a tick that changed the controller. */
export class ClipTrail {
  readonly #game: Game;
  readonly #copies: { name: string; until: number; controller: MirroredController }[] = [];

  constructor(game: Game) {
    this.#game = game;
  }

  /** Copies a controller that `tick` is about to change or replace, unless that tick has changed it already. */
  keep(name: string, controller: MirroredController, tick: number): void {
    const oldest = tick - KEPT_SECONDS * this.#game.tick_rate;
    while ((this.#copies[0]?.until ?? tick) < oldest) this.#copies.shift();
    if (this.at(name, tick - 1)) return;
    const copy = new MirroredController(this.#game, controller.state(controller.synced));
    this.#copies.push({ name, until: tick, controller: copy });
  }

  /** Returns a controller as it was at a recent moment, or undefined if it has not changed since. */
  at(name: string, tick: number): MirroredController | undefined {
    return this.#copies.find((copy) => copy.name === name && tick < copy.until)?.controller;
  }
}
