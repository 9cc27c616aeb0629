/** The phase's name, the round clock and the scoreboard, which a live room and a recording both show. */

import type { Point } from "../../src/index.ts";
import { byId, refresh, setText } from "../dom.ts";
import type { Scene } from "../scene.ts";
import { inWords, isInLobby, phaseOf } from "./phases.ts";
import { standingsOf, standingsTable } from "./standings.ts";

/** The clock is highlighted during the last seconds of a phase in which people play. */
const URGENT_SECONDS = 10;
/** The scoreboard fades when the player comes this close to being under it. */
const CLOSE_PIXELS = 30;
/** These are the sizes at which the style sheets lay the page out for a phone, upright or on its side. */
const PHONE = "(width < 640px), (height < 480px)";

const formatClock = (seconds: number) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** Whether an element hides a point of the canvas, or comes close to it. */
function liesOver({ offsetLeft, offsetTop, offsetWidth, offsetHeight }: HTMLElement, [x, y]: Point): boolean {
  const [gapX, gapY] = [Math.abs(x - offsetLeft - offsetWidth / 2), Math.abs(y - offsetTop - offsetHeight / 2)];
  return gapX < offsetWidth / 2 + CLOSE_PIXELS && gapY < offsetHeight / 2 + CLOSE_PIXELS;
}

/** The clock and the scoreboard of one scene. They stay hidden in a game that has no phases. */
export class Scoreboard {
  readonly #scene: Scene;

  constructor(scene: Scene, signal: AbortSignal) {
    this.#scene = scene;
    const scores = byId<HTMLDetailsElement>("scores");
    byId("phase").hidden = scores.hidden = !scene.game.phases;
    byId("frozen").hidden = true;
    // On a phone an open scoreboard would lie over the fight.
    scores.open = !matchMedia(PHONE).matches;
    // A click must not leave the focus there, or a game's Space key would fold the scoreboard.
    scores.addEventListener("mousedown", (event) => event.preventDefault(), { signal });
  }

  /** `player` is where the player's body is drawn on the canvas, if it is. */
  update(player: Point | undefined): void {
    const scene = this.#scene;
    const phase = phaseOf(scene);
    if (!phase) return;
    const name = inWords(scene.phase ?? "");
    const ticksLeft = scene.phaseEnds === null ? undefined : Math.max(0, scene.phaseEnds - scene.now);
    const seconds = ticksLeft === undefined ? undefined : Math.ceil(ticksLeft / scene.game.tick_rate);
    setText(byId("phase-name"), name);
    setText(byId("phase-clock"), seconds === undefined ? "" : formatClock(seconds));
    byId("phase").classList.toggle("urgent", !phase.frozen && seconds !== undefined && seconds <= URGENT_SECONDS);
    byId("frozen").hidden = !phase.frozen || isInLobby(scene);
    setText(byId("frozen-count"), seconds ? String(seconds) : "");
    setText(byId("frozen-reason"), `No moving or skills during ${name}`);
    const scores = byId<HTMLDetailsElement>("scores");
    scores.classList.toggle("over-player", scores.open && player !== undefined && liesOver(scores, player));
    if (!scores.open) return;
    const standings = standingsOf(scene);
    refresh(byId("score-table"), standings, () => [standingsTable(standings)]);
  }
}
