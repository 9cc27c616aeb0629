/** What floats over the arena: the frames of the player and the target, the room's variables, and callouts such as a countdown. */

import type { ActorState } from "../../src/index.ts";
import { byId, clamp, formatNumber, make, refresh, setText } from "../dom.ts";
import { colourOf, drawnState, type Gauge, gauges, isDead, type Scene, shortNameOf, skillName } from "../scene.ts";
import { readCue } from "../story/cues.ts";
import type { Vitals } from "../story/vitals.ts";

const MOST_METERS = 3;
/** A player is told that nobody else is in sight only after this long, because bots take a moment to spawn. */
const ALONE_SECONDS = 1.5;
const ALONE = "Nobody else is in sight. Press Invite, and open the link in another tab or send it to a second player.";

/** The overlays of one scene. */
export class Hud {
  /** A warning that stays over the arena. */
  warning = "";
  readonly #scene: Scene;
  readonly #vitals: Vitals;
  /** The last tick on which there was another actor or a cue to look at. */
  #lastCompany: number;

  constructor(scene: Scene, vitals: Vitals) {
    this.#scene = scene;
    this.#vitals = vitals;
    this.#lastCompany = scene.now;
  }

  /** Shows the player, or the `inspected` actor if there is no player. */
  update(inspected: string | undefined): void {
    const scene = this.#scene;
    const stateOf = (actor: string | null | undefined) =>
      actor != null && scene.actors.includes(actor) ? drawnState(scene, actor) : undefined;
    const own = stateOf(scene.actor ?? inspected);
    const target = stateOf(own?.target);
    this.#showFrame(byId("own-frame"), own, own ? gauges(scene.game, own) : []);
    this.#showFrame(byId("target-frame"), target, target ? this.#windups(target) : []);
    byId("bar").style.setProperty("--skills", String(Object.keys(own?.skills ?? {}).length || 1));
    const variables = Object.entries(scene.variables);
    refresh(byId("variables"), variables, () =>
      variables.map(([name, value]) =>
        make("div", { className: "chip" }, `${name} `, make("output", {}, formatNumber(value))),
      ),
    );
    this.#showCallouts(scene.actor === null ? undefined : own);
  }

  /** Shows an actor's name and health, and then as many of the `others` as fit. */
  #showFrame(frame: HTMLElement, state: ActorState | undefined, others: Gauge[]): void {
    frame.hidden = !state;
    if (!state) return;
    const health = this.#vitals.healthOf(state);
    const shown = [...(health ? [health] : []), ...others.filter(({ stat }) => stat !== health?.stat)].slice(
      0,
      MOST_METERS,
    );
    const [name, meters] = [frame.querySelector("b") as HTMLElement, frame.querySelector("div") as HTMLElement];
    setText(name, shortNameOf(this.#scene, state.actor));
    frame.style.setProperty("--side", colourOf(this.#scene, state.actor, state.team));
    refresh(meters, shown, () =>
      shown.map(({ stat, value, max }) =>
        make(
          "p",
          { className: "meter" },
          make("span", {}, stat),
          make("progress", { value, max }),
          make("output", {}, max < 10 ? formatNumber(value) : String(Math.ceil(value))),
        ),
      ),
    );
  }

  /** Returns a cast bar for each skill that an actor is winding up, in seconds. */
  #windups({ skills }: ActorState): Gauge[] {
    const { game, now } = this.#scene;
    return Object.entries(skills).flatMap(([id, skill]) => {
      if (skill?.phase !== "windup" || skill.started === null || skill.ends === null) return [];
      const max = (skill.ends - skill.started) / game.tick_rate;
      return { stat: skillName(game, id), value: clamp((now - skill.started) / game.tick_rate, 0, max), max };
    });
  }

  #showCallouts(player: ActorState | undefined): void {
    const scene = this.#scene;
    if (scene.actors.length > 1 || scene.cues.length) this.#lastCompany = scene.now;
    const isAlone = player && scene.now - this.#lastCompany > ALONE_SECONDS * scene.game.tick_rate;
    const lines = [
      ...scene.cues.map((cue) => ["cue", readCue(cue).text]),
      ["cue", player && isDead(player) ? "You are dead" : ""],
      ["note", isAlone ? ALONE : this.warning],
    ].filter(([, text]) => text);
    refresh(byId("callouts"), lines, () => lines.map(([className = "", text]) => make("p", { className }, text)));
  }
}
