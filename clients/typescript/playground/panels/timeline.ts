/** The timeline, which draws the inspected actor's lanes from `History` and can be paused, dragged and zoomed. */

import type { Point } from "../../src/index.ts";
import { byId, clamp, make, onClick, onWheelZoom, type Pen, penFor, refresh, setText } from "../dom.ts";
import { COLOURS, FONT, type Scene, shortNameOf } from "../scene.ts";
import { type History, KEY_LANES, NO_CHANNEL_LANE, REFUSAL_LANES, REQUEST_LANE, type Span } from "./history.ts";

const PIXELS_PER_SECOND = { least: 12, usual: 150, most: 2400 };
const ZOOM_STEP = 2;
const NAMES_WIDTH = 96;
/** The room at the right for the label of what has only just happened. */
const RIGHT_MARGIN = 72;
const RULER_HEIGHT = 18;
const TALLEST_LANE = 26;
/** The pointer counts as being on a span when it is this near. */
const HOVER_PIXELS = 6;
const REFUSALS_LISTED = 5;

/** Converts a tick to a position across the canvas. */
type Axis = (tick: number) => number;

/** The timeline of one scene. */
export class Timeline {
  readonly #canvas = byId<HTMLCanvasElement>("timeline");
  readonly #scene: Scene;
  readonly #history: History;
  readonly #futureFraction: number;
  #pixelsPerSecond = PIXELS_PER_SECOND.usual;
  /** While the timeline is paused: the history as it was, the tick of the pause, and the tick dragged to since. */
  #paused: { history: History; now: number; shown: number } | undefined;
  #pointer: Point | undefined;

  /** `futureFraction` is the part of the width after the current tick, which only a recording can fill. */
  constructor(scene: Scene, history: History, futureFraction: number, signal: AbortSignal) {
    const canvas = this.#canvas;
    this.#scene = scene;
    this.#history = history;
    this.#futureFraction = futureFraction;
    // A recording has a pause button of its own, which stops the arena too.
    byId("timeline-pause").hidden = futureFraction > 0;
    onClick("timeline-pause", () => (this.#paused = this.#paused ? undefined : this.#pause()), signal);
    onClick("timeline-in", () => this.#zoomBy(ZOOM_STEP), signal);
    onClick("timeline-out", () => this.#zoomBy(1 / ZOOM_STEP), signal);
    onWheelZoom(canvas, (factor) => this.#zoomBy(factor), signal);
    canvas.addEventListener("pointerdown", (event) => (this.#pointer = [event.offsetX, event.offsetY]), { signal });
    canvas.addEventListener("pointermove", (event) => this.#pointerMoved(event), { signal });
    // A finger leaves as it is lifted. Its sentence stays, because the finger was hiding it.
    const forgetPointer = ({ pointerType }: PointerEvent) => {
      if (pointerType !== "touch") this.#pointer = undefined;
    };
    canvas.addEventListener("pointerleave", forgetPointer, { signal });
  }

  draw(actor: string | undefined): void {
    const { pen, width, height } = penFor(this.#canvas);
    const { tick_rate: tickRate, channels } = this.#scene.game;
    const { history = this.#history, now = this.#scene.now, shown = now } = this.#paused ?? {};
    const pixelsPerTick = this.#pixelsPerSecond / tickRate;
    const shownLeft = width - Math.max(RIGHT_MARGIN, (width - NAMES_WIDTH) * this.#futureFraction);
    const first = shown - (shownLeft - NAMES_WIDTH) / pixelsPerTick;
    const last = Math.min(this.#futureFraction ? Infinity : now, shown + (width - shownLeft) / pixelsPerTick);
    const x: Axis = (tick) => NAMES_WIDTH + (clamp(tick, first, last) - first) * pixelsPerTick;
    const lanes = history.lanes(actor ?? "");
    const ifUsed = (...names: string[]) => names.filter((name) => lanes.has(name));
    const names = [
      ...new Set([
        ...[KEY_LANES, [REQUEST_LANE], REFUSAL_LANES].flatMap(([main = "", ...more]) => [main, ...ifUsed(...more)]),
        ...channels,
        ...ifUsed(NO_CHANNEL_LANE),
        ...lanes.keys(),
      ]),
    ];
    const laneHeight = Math.min(TALLEST_LANE, (height - RULER_HEIGHT - 2) / names.length);
    pen.fillStyle = COLOURS.panel;
    pen.fillRect(0, 0, width, height);
    pen.font = `11px ${FONT}`;
    pen.textBaseline = "middle";
    this.#drawRuler(pen, x, first, last, height);
    let hovered: Span | undefined;
    for (const [row, name] of names.entries()) {
      const top = RULER_HEIGHT + row * laneHeight;
      const spans = (lanes.get(name) ?? []).filter((span) => span.to >= first && span.from <= last);
      // A second lane for keys or refusals is drawn as part of the first.
      if (name !== KEY_LANES[1] && name !== REFUSAL_LANES[1]) {
        pen.fillStyle = COLOURS.line;
        pen.fillRect(0, top, width, 1);
        pen.fillStyle = COLOURS.muted;
        pen.fillText(name, 14, top + laneHeight / 2 + 1, NAMES_WIDTH - 20);
      }
      drawBars(pen, spans, x, top + 2, laneHeight - 3);
      drawLabels(pen, spans, x, top + laneHeight / 2 + 1, width);
      const [left = 0, down = -1] = this.#pointer ?? [];
      if (down >= top && down < top + laneHeight) hovered = spanAt(pen, spans, x, left);
    }
    pen.fillStyle = COLOURS.text;
    if (now <= last) pen.fillRect(x(now), 0, 1, height);
    this.#showSentence(hovered, width);
    listRefusals(lanes, now);
    setText(byId("timeline-of"), actor === undefined ? "" : shortNameOf(this.#scene, actor));
    setText(byId("timeline-pause"), this.#paused ? "Resume" : "Pause");
  }

  #pause() {
    return { history: this.#history.frozen(), now: this.#scene.now, shown: this.#scene.now };
  }

  #zoomBy(factor: number): void {
    this.#pixelsPerSecond = clamp(this.#pixelsPerSecond * factor, PIXELS_PER_SECOND.least, PIXELS_PER_SECOND.most);
  }

  /** Follows the pointer. A drag pauses a live timeline and moves it through time. */
  #pointerMoved({ offsetX, offsetY, buttons }: PointerEvent): void {
    const dragged = buttons && this.#pointer ? offsetX - this.#pointer[0] : 0;
    this.#pointer = [offsetX, offsetY];
    if (!dragged || this.#futureFraction) return;
    this.#paused ??= this.#pause();
    const ticks = (dragged / this.#pixelsPerSecond) * this.#scene.game.tick_rate;
    this.#paused.shown = clamp(this.#paused.shown - ticks, 0, this.#paused.now);
  }

  /** Draws a numbered line on every second, or on more or fewer ticks when the timeline is zoomed. */
  #drawRuler(pen: Pen, x: Axis, first: number, last: number, height: number): void {
    const seconds = 2 ** Math.round(Math.log2(PIXELS_PER_SECOND.usual / this.#pixelsPerSecond));
    const step = Math.max(1, Math.round(this.#scene.game.tick_rate * seconds));
    for (let tick = Math.max(0, Math.ceil(first / step) * step); tick <= last; tick += step) {
      pen.fillStyle = COLOURS.line;
      pen.fillRect(x(tick), 4, 1, height);
      pen.fillStyle = COLOURS.muted;
      pen.fillText(String(tick), x(tick) + 5, 9);
    }
  }

  #showSentence(span: Span | undefined, width: number): void {
    const tip = byId("timeline-tip");
    tip.hidden = !span;
    if (!span || !this.#pointer) return;
    const { from, to, sentence } = span;
    const ticks = to === from ? `Tick ${from}` : to === Infinity ? `From tick ${from}` : `Ticks ${from} to ${to}`;
    setText(tip, `${ticks}. ${sentence}.`);
    const [left, top] = this.#pointer;
    tip.style.left = `${clamp(left - tip.offsetWidth / 2, 4, width - tip.offsetWidth - 4)}px`;
    tip.style.top = `${this.#canvas.offsetTop + top - tip.offsetHeight - 14}px`;
  }
}

/** Lists the latest refusals in the Inspector, where they stay after they have scrolled off the timeline. */
function listRefusals(lanes: Map<string, Span[]>, now: number): void {
  const rows = REFUSAL_LANES.flatMap((lane) =>
    (lanes.get(lane) ?? []).filter(({ from }) => from <= now + 1).slice(-REFUSALS_LISTED),
  )
    .sort((a, b) => b.from - a.from)
    .slice(0, REFUSALS_LISTED)
    .map(({ from, sentence }) => [String(from), sentence]);
  refresh(byId("refusals"), rows, () =>
    rows.map(([tick, sentence]) => make("li", {}, make("output", {}, tick), sentence)),
  );
}

/** Returns the span under a position in a lane. A marker comes before a bar, and its label counts as part of it. */
function spanAt(pen: Pen, spans: Span[], x: Axis, left: number): Span | undefined {
  const isOn = (span: Span, reach: number) => left >= x(span.from) - HOVER_PIXELS && left <= x(span.to) + reach;
  const markers = spans.filter(({ from, to, colour }) => from === to && colour);
  return (
    markers.findLast((span) => isOn(span, HOVER_PIXELS)) ??
    spans.findLast((span) => left >= x(span.from) && left < x(span.to)) ??
    spans.findLast((span) => isOn(span, HOVER_PIXELS + pen.measureText(span.label).width))
  );
}

function drawBars(pen: Pen, spans: Span[], x: Axis, top: number, barHeight: number): void {
  for (const { from, to, colour, blend = 0 } of spans) {
    if (!colour) continue;
    const [left, right] = [x(from), x(to)];
    pen.fillStyle = right - left < 4 ? colour : `${colour}70`;
    pen.beginPath();
    // The bar's left edge slopes for as long as the clip is fading in.
    pen.moveTo(left, top + barHeight);
    pen.lineTo(Math.min(x(from + blend), right), top);
    pen.lineTo(Math.max(right - 1, left + 2), top);
    pen.lineTo(Math.max(right - 1, left + 2), top + barHeight);
    pen.fill();
  }
}

/** Draws each span's label, shortened if the next label would be in the way. */
function drawLabels(pen: Pen, spans: Span[], x: Axis, middle: number, width: number): void {
  let limit = width;
  pen.fillStyle = "#fff";
  for (const { from, blend = 0, label } of spans.toReversed()) {
    if (!label) continue;
    const left = x(from + blend / 2) + 4;
    let text = label;
    for (let kept = label.length - 1; text && left + pen.measureText(text).width > limit; kept--)
      text = kept > 0 ? `${label.slice(0, kept)}…` : "";
    if (text) pen.fillText(text, left, middle);
    limit = left - 4;
  }
}
