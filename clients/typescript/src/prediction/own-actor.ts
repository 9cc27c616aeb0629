/** Shows the skills, clips and projectiles of the player's actor as predicted, and tells game code of them. */

import type { Mirror } from "../mirror/mirror.ts";
import { layerKey } from "../predictor/layers.ts";
import type { LayerRule } from "../predictor/rules.ts";
import type { GameEvent, LayerState, ShownObject } from "../types.ts";
import { type Announcement, Announcements } from "./announcements.ts";
import type { Clock } from "./clock.ts";
import type { Outlook } from "./forecast.ts";
import type { LocalPlayer } from "./local-player.ts";
import { OwnLayer } from "./own-clips.ts";
import { OwnProjectiles } from "./own-projectiles.ts";

/** What is on the screen of the player's actor, beyond its body. */
export class OwnActor {
  readonly #player: LocalPlayer;
  readonly #clock: Clock;
  readonly #announcements = new Announcements();
  #mirror: Mirror;
  #projectiles: OwnProjectiles;
  /** The layers that are predicted, each with its rule as text, so that a layer outlasts a change to the other rules. */
  #layers = new Map<string, { rule: LayerRule; text: string; layer: OwnLayer }>();

  constructor(player: LocalPlayer, clock: Clock, mirror: Mirror) {
    this.#player = player;
    this.#clock = clock;
    this.#mirror = mirror;
    this.#projectiles = new OwnProjectiles(mirror);
  }

  /** Starts afresh from the state that a resume has brought. */
  restart(mirror: Mirror): void {
    this.#mirror = mirror;
    this.#projectiles = new OwnProjectiles(mirror);
    this.#layers.clear();
  }

  /** Returns what game code should hear, given the events of a tick that has just been applied, if any. */
  news(events: GameEvent[] = []): Announcement[] {
    const { own } = this.#mirror;
    const { now, arrival } = this.#clock;
    const owned = events.filter(
      (event) => own !== null && (event.event === "object" ? event.source : event.actor) === own,
    );
    const confirmed = this.#announcements.confirm(owned, (...launch) =>
      this.#projectiles.replace(...launch, now, arrival),
    );
    const outlook = this.#player.outlook();
    // Following the clips here too means that what `clips` returns does not depend on how often it is called.
    if (outlook) for (const rule of outlook.rules.layers) this.#show(rule, outlook);
    else this.#layers.clear();
    return [...confirmed, ...this.#announcements.review(outlook)];
  }

  objects(): ShownObject[] {
    return this.#projectiles.objects(this.#announcements.launches, this.#clock.now, this.#clock.arrival);
  }

  /** Replaces each of a controller's layers, as the server has them, with the predicted layer. */
  clips(controller: string, layers: LayerState[], outlook: Outlook): LayerState[] {
    return layers.map((playing) => {
      const rule = outlook.rules.layers.find((rule) => rule.controller === controller && rule.name === playing.layer);
      const clip = rule && this.#show(rule, outlook);
      return clip ? { ...clip, layer: playing.layer, weight: playing.weight } : playing;
    });
  }

  #show(rule: LayerRule, outlook: Outlook) {
    const { actors, own, tick, game } = this.#mirror;
    const key = layerKey(rule.controller, rule.name);
    const controller = actors.get(own ?? "")?.controllers.get(rule.controller);
    const index = controller?.layers.findIndex(({ name }) => name === rule.name) ?? -1;
    const [info, state] = [controller?.layers[index], this.#player.forecast.state.layers.get(key)];
    if (!controller || !info || !state) return undefined;
    let kept = this.#layers.get(key);
    if (kept?.rule !== rule) {
      const text = JSON.stringify(rule);
      kept = { rule, text, layer: kept?.text === text ? kept.layer : new OwnLayer(rule, info, game.tick_rate) };
      this.#layers.set(key, kept);
    }
    const at = (moment: number) => controller.playing(moment)[index] as LayerState;
    const confirmed = { clip: state.clip, tick: state.entered, at };
    return kept.layer.update(confirmed, tick, outlook, this.#clock.arrival, performance.now() / 1000);
  }
}
