/** The frame loop, which draws a scene into the arena and the panels. */

import type { GameEvent } from "../src/index.ts";
import { Arena } from "./arena/arena.ts";
import { byId, onClick, onWheelZoom, setText } from "./dom.ts";
import { followInputDevice } from "./input/touch.ts";
import { Scoreboard } from "./match/scoreboard.ts";
import { Feed } from "./panels/feed.ts";
import type { History } from "./panels/history.ts";
import { Hud } from "./panels/hud.ts";
import { Inspector } from "./panels/inspector.ts";
import { Timeline } from "./panels/timeline.ts";
import type { Scene } from "./scene.ts";
import { Vitals } from "./story/vitals.ts";

const ZOOM_STEP = 1.25;

/** The display of one live room or recording. It redraws on every frame until it is closed. */
export class Stage {
  readonly canvas = byId<HTMLCanvasElement>("arena");
  readonly arena: Arena;
  readonly inspector: Inspector;
  readonly hud: Hud;
  readonly #scene: Scene;
  readonly #vitals: Vitals;
  readonly #feed: Feed;
  readonly #timeline: Timeline;
  readonly #scoreboard: Scoreboard;
  readonly #closing = new AbortController();

  /**
   * @param futureFraction The fraction of the timeline's width that lies after the current tick.
   * @param beforeFrame Called before each frame is drawn, with the seconds since the previous frame.
   */
  constructor(scene: Scene, history: History, futureFraction: number, beforeFrame: (seconds: number) => void) {
    this.#scene = scene;
    this.#vitals = new Vitals(scene);
    this.#feed = new Feed(scene);
    this.#timeline = new Timeline(scene, history, futureFraction, this.signal);
    this.arena = new Arena(this.canvas, scene, this.#vitals);
    this.hud = new Hud(scene, this.#vitals);
    this.inspector = new Inspector(scene);
    this.#scoreboard = new Scoreboard(scene, this.signal);
    setText(byId("game"), scene.game.name);
    document.title = `${scene.game.name} · Castline`;
    byId("drop-target").hidden = scene.actor === null;
    followInputDevice(this.signal);
    this.#listenForZoom();
    let last = performance.now();
    const frame = (time: number) => {
      if (this.signal.aborted) return;
      requestAnimationFrame(frame);
      beforeFrame(Math.min(Math.max(0, time - last) / 1000, 0.1));
      last = time;
      this.#draw();
    };
    requestAnimationFrame(frame);
  }

  /** Aborts when the stage closes. Listeners that belong to the stage use this to remove themselves. */
  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  takeEvent(event: GameEvent): void {
    this.arena.sparks.takeEvent(this.#scene, event);
    this.#feed.takeEvent(event);
    const blow = this.#vitals.takeEvent(event);
    if (!blow) return;
    this.arena.sparks.takeBlow(this.#scene, blow);
    this.#feed.takeBlow(blow);
  }

  /** Forgets every event that it was given, because a recording is about to give them again. */
  forgetEvents(): void {
    this.arena.sparks.clear();
    this.#feed.clear();
  }

  /** Makes a plain click on an actor inspect it. This is for spectators and recordings, where clicks do not attack. */
  inspectOnClick(chosen?: (actor: string) => void): void {
    const inspect = ({ offsetX, offsetY }: MouseEvent) => {
      const actor = this.arena.actorAt([offsetX, offsetY]);
      if (actor === undefined) return;
      this.inspector.inspect(actor);
      chosen?.(actor);
    };
    this.canvas.addEventListener("mousedown", inspect, { signal: this.signal });
  }

  close(): void {
    this.#closing.abort();
  }

  #listenForZoom(): void {
    const [{ camera }, { signal }] = [this.arena, this];
    onClick("zoom-in", () => camera.zoomBy(ZOOM_STEP), signal);
    onClick("zoom-out", () => camera.zoomBy(1 / ZOOM_STEP), signal);
    onWheelZoom(this.canvas, (factor) => camera.zoomBy(factor), signal);
  }

  #draw(): void {
    const { actor } = this.inspector;
    this.arena.draw(actor);
    this.#timeline.draw(actor);
    this.inspector.update();
    this.#scoreboard.update(this.arena.playerOnCanvas());
    this.#feed.update(actor);
    this.hud.update(actor);
  }
}
