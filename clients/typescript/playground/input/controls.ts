/** Turns the keyboard, the mouse, a gamepad and touch into commands, using the game's key bindings. */

import type { Point, Room } from "../../src/index.ts";
import { STEERING_INPUTS } from "../../src/prediction/prediction.ts";
import type { Arena, DrawnActor } from "../arena/arena.ts";
import { byId, onClick, setText } from "../dom.ts";
import { bindsRightClick, showHints } from "./hints.ts";
import { Targeting } from "./targeting.ts";
import { isTouching, stick } from "./touch.ts";

const DEAD_ZONE = 0.2;
/** A stick's axis is rounded to this many steps each way, so that a trembling thumb does not send on every frame. */
const STICK_STEPS = 16;
/** An input with no gamepad binding gets the next of these buttons: X, Y, A, the bumpers, B and the triggers. */
const SPARE_BUTTONS = [2, 3, 0, 4, 5, 1, 6, 7];
/** The codes under which the movement stick on the screen is bound. */
const TOUCH_CODES: Record<string, string> = { move_x: "TouchX", move_y: "TouchY" };
/** The aiming stick presses the left mouse button's input when it is tilted this far. */
const FIRING_TILT = 0.9;
/** A thumb that has aimed needs time to reach a skill's button, so its aim lasts this long after it is lifted. */
const TOUCH_AIM_SECONDS = 2;
const DOUBLE_TAP_MS = 400;
/** How far a fully tilted stick aims a skill that is aimed at a point and has no range. */
const DEFAULT_POINT_RANGE = 8;

const stepped = (tilt: number) => (Math.abs(tilt) < DEAD_ZONE ? 0 : Math.round(tilt * STICK_STEPS) / STICK_STEPS);
const isTyping = ({ target }: Event) => target instanceof Element && target.matches("input, select, textarea");

/** The player's input devices, connected to one room until `signal` aborts. */
export class Controls {
  readonly #room: Room;
  readonly #arena: Arena;
  #bindings: [input: string, codes: string[]][] = [];
  /** The current value of each key, button and axis, by its code in the bindings, such as `KeyW` or `Axis0`. */
  readonly #codeValues = new Map<string, number>();
  /** The value last sent for each of the game's inputs. */
  readonly #sentValues = new Map<string, number>();
  /** How far the player's skills can be aimed at a point. It is 0 if none can, and sending an angle is then enough. */
  #pointRange = 0;
  #actionInputs: string[] = [];
  /** The kind and the skills that the bindings and the hints were made for, as JSON. */
  #layout = "";
  /** Aborting these takes the hints and the sticks off the screen. */
  #hints: AbortController | undefined;
  #sticks: AbortController | undefined;
  readonly #targeting: Targeting;
  /** Where a finger last aimed, as an offset from the player, and the tick until which that aim holds. */
  #touchAim = { offset: [0, 0] as Point, until: -Infinity };
  #lastTap = -Infinity;
  #cursor: Point | undefined;
  #padAngle: number | undefined;
  #lastAim = { tick: -1, json: "{}" };

  constructor(
    room: Room,
    arena: Arena,
    canvas: HTMLCanvasElement,
    inspect: (actor: string) => void,
    signal: AbortSignal,
  ) {
    this.#room = room;
    this.#arena = arena;
    this.#targeting = new Targeting(room);
    const options = { signal };
    signal.addEventListener("abort", () => {
      this.#hints?.abort();
      this.#sticks?.abort();
      this.#releaseAll();
    });
    addEventListener("keydown", (event) => this.#keyDown(event), options);
    addEventListener("keyup", (event) => this.#setCode(event.code, 0), options);
    addEventListener("mouseup", (event) => this.#setCode(`Mouse${event.button}`, 0), options);
    addEventListener("blur", () => this.#releaseAll(), options);
    document.addEventListener("visibilitychange", () => this.#releaseAll(), options);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    canvas.addEventListener("mousemove", (event) => (this.#cursor = [event.offsetX, event.offsetY]), options);
    canvas.addEventListener("mouseleave", () => (this.#cursor = undefined), options);
    canvas.addEventListener("mousedown", (event) => this.#mouseDown(event, inspect), options);
    // Cancelling a finger's `pointerdown` keeps the browser from following the tap with mouse events.
    canvas.addEventListener("pointerdown", (event) => isTouching() && event.preventDefault(), options);
    canvas.addEventListener("pointerup", (event) => isTouching() && this.#tap([event.offsetX, event.offsetY]), options);
    byId("bar").addEventListener("pointerdown", () => this.#beforePress(), { signal, capture: true });
    onClick("drop-target", () => this.#targeting.drop(), signal);
    this.#followActor();
  }

  /** Reads the gamepad, sends the aim at most once a tick, and keeps a target. */
  update(): void {
    this.#followActor();
    if (document.hasFocus()) this.#readPad();
    if (this.#lastAim.tick !== this.#room.tick) this.#aim();
    this.#targeting.update();
  }

  /** Binds the devices afresh if the player's actor has changed kind, or has gained or lost a skill. */
  #followActor(): void {
    const room = this.#room;
    if (!room.actors.includes(room.actor ?? "")) return;
    const own = room.state();
    const [kind, skills] = [room.game.kinds[own.kind], Object.keys(own.skills)];
    const layout = JSON.stringify([own.kind, skills]);
    if (layout === this.#layout) return;
    this.#layout = layout;
    const actionInputs = [...new Set(Object.values(kind?.actions ?? {}).flatMap((action) => action.inputs))];
    const bindings = Object.entries(room.game.bindings).filter(
      ([input]) => actionInputs.includes(input) || (kind?.body && STEERING_INPUTS.includes(input)),
    );
    // A key that is down stays down if the new kind has its input too, so that the player walks on.
    for (const [input, value] of this.#sentValues) {
      if (bindings.some(([bound]) => bound === input)) continue;
      if (value) room.input(input, 0);
      this.#sentValues.delete(input);
    }
    this.#actionInputs = actionInputs;
    this.#bindings = bindings.map(([input, codes]) => {
      const hasButton = codes.some((code) => code.startsWith("Button"));
      const spare = hasButton ? undefined : SPARE_BUTTONS[actionInputs.indexOf(input)];
      const added = [spare === undefined ? undefined : `Button${spare}`, TOUCH_CODES[input]];
      return [input, [...codes, ...added.filter((code) => code !== undefined)]];
    });
    const states = skills.flatMap((skill) => room.game.skills[skill]?.states ?? []);
    const ranges = states.filter(({ aim }) => aim === "point").map(({ range }) => range ?? DEFAULT_POINT_RANGE);
    this.#pointRange = Math.max(0, ...ranges);
    this.#hints?.abort();
    this.#hints = new AbortController();
    showHints(room, this.#hints.signal);
    this.#showSticks(Boolean(kind?.body));
  }

  /** Shows or hides the sticks. Sticks that are already there are left alone, because a thumb may be on one. */
  #showSticks(isShown: boolean): void {
    const fires = this.#bindings.some(([, codes]) => codes.includes("Mouse0"));
    setText(byId("aim-stick"), fires ? "aim, push to attack" : "aim");
    if (isShown === (this.#sticks !== undefined)) return;
    this.#sticks?.abort();
    this.#sticks = isShown ? new AbortController() : undefined;
    if (this.#sticks) this.#addSticks(this.#sticks.signal);
  }

  #addSticks(signal: AbortSignal): void {
    const move = ([x, y]: Point) => {
      this.#setCode("TouchX", stepped(x));
      this.#setCode("TouchY", stepped(y));
    };
    const aim = ([x, y]: Point) => {
      const [tilt, reach] = [Math.hypot(x, y), this.#pointRange || 1];
      if (tilt > DEAD_ZONE) this.#touchAim = { offset: [x * reach, y * reach], until: Infinity };
      else if (this.#touchAim.until === Infinity) this.#aimByTouch(this.#touchAim.offset);
      this.#setCode("Mouse0", Number(tilt >= FIRING_TILT));
    };
    stick(byId("move-stick"), move, signal);
    stick(byId("aim-stick"), aim, signal);
  }

  #aimByTouch(offset: Point): void {
    this.#touchAim = { offset, until: this.#room.now + TOUCH_AIM_SECONDS * this.#room.tickRate };
  }

  #walkTo(spot: Point): void {
    if (this.#arena.drawn.get(this.#room.actor ?? "")?.state.body) this.#room.goTo(this.#arena.camera.toWorld(...spot));
  }

  /** Targets the actor under a finger, or else aims at that spot. A second tap on the floor walks there. */
  #tap(spot: Point): void {
    const [actor, own] = [this.#arena.actorAt(spot), this.#arena.drawn.get(this.#room.actor ?? "")];
    const [x, y] = this.#arena.camera.toWorld(...spot);
    if (actor !== undefined) {
      this.#touchAim.until = -Infinity;
      this.#targeting.choose(actor);
    } else if (own) {
      this.#aimByTouch([x - own.x, y - own.y]);
      if (performance.now() - this.#lastTap < DOUBLE_TAP_MS) this.#walkTo(spot);
      this.#lastTap = performance.now();
    }
  }

  /** Sends the target and the aim ahead of a press, so that a skill which the press starts goes the right way. */
  #beforePress(): void {
    this.#targeting.resume();
    this.#aim();
  }

  #keyDown(event: KeyboardEvent): void {
    // Browser shortcuts are left alone. Also, a key pressed with Meta fires no keyup, and would stay held for ever.
    if (isTyping(event) || event.metaKey || (event.ctrlKey && !event.code.startsWith("Control"))) return;
    if (this.#bindings.some(([, codes]) => codes.includes(event.code))) {
      event.preventDefault();
      this.#setCode(event.code, 1);
    } else if (event.code === "Escape") this.#targeting.drop();
  }

  #mouseDown(event: MouseEvent, inspect: (actor: string) => void): void {
    this.#cursor = [event.offsetX, event.offsetY];
    const actor = this.#arena.actorAt(this.#cursor);
    if (actor !== undefined && event.altKey) {
      inspect(actor);
      return;
    }
    if (event.altKey || (event.button === 2 && !bindsRightClick(this.#room))) {
      this.#walkTo(this.#cursor);
      return;
    }
    if (actor !== undefined) this.#targeting.choose(actor);
    this.#setCode(`Mouse${event.button}`, 1);
  }

  /** Records the value of a key, button or axis, and sends each input that changes as a result. */
  #setCode(code: string, value: number): void {
    if ((this.#codeValues.get(code) ?? 0) === value) return;
    this.#codeValues.set(code, value);
    for (const [input, codes] of this.#bindings) {
      const inputValue = codes.map((bound) => this.#codeValues.get(bound) ?? 0).find((amount) => amount !== 0) ?? 0;
      if (inputValue === (this.#sentValues.get(input) ?? 0)) continue;
      if (inputValue && this.#actionInputs.includes(input)) this.#beforePress();
      this.#sentValues.set(input, inputValue);
      this.#room.input(input, inputValue);
    }
  }

  #releaseAll(): void {
    for (const code of this.#codeValues.keys()) this.#setCode(code, 0);
  }

  #readPad(): void {
    const pad = navigator.getGamepads?.().find((gamepad) => gamepad?.connected);
    if (!pad) {
      for (const code of this.#codeValues.keys()) if (/^(Axis|Button)/.test(code)) this.#setCode(code, 0);
      this.#padAngle = undefined;
      return;
    }
    for (const [index, value] of pad.axes.entries()) {
      // A gamepad's vertical axes, the odd ones, point down, whereas the arena's y axis points up.
      this.#setCode(`Axis${index}`, stepped(index % 2 ? -value : value));
    }
    for (const [index, button] of pad.buttons.entries()) this.#setCode(`Button${index}`, Number(button.pressed));
    const [x, y] = [this.#codeValues.get("Axis2") ?? 0, this.#codeValues.get("Axis3") ?? 0];
    this.#padAngle = x || y ? (Math.atan2(y, x) * 180) / Math.PI : undefined;
  }

  /** Sends the aim of the right stick, or else of the mouse or a finger, if that aim has changed. */
  #aim(): void {
    const [room, own] = [this.#room, this.#arena.drawn.get(this.#room.actor ?? "")];
    if (!own?.state.body) return;
    const point = isTouching() ? this.#touchPoint(own) : this.#cursor && this.#arena.camera.toWorld(...this.#cursor);
    const angle = this.#padAngle ?? (point && (Math.atan2(point[1] - own.y, point[0] - own.x) * 180) / Math.PI);
    // Rounding keeps tiny movements of the cursor from each sending a command.
    const rounded = (value: number) => Math.round(value * 20) / 20;
    let aim: { at?: Point; angle?: number } = {};
    if (point && this.#pointRange && this.#padAngle === undefined) aim = { at: [rounded(point[0]), rounded(point[1])] };
    else if (angle !== undefined) aim = { angle: rounded(angle) };
    if (JSON.stringify(aim) === this.#lastAim.json) return;
    this.#lastAim = { tick: room.tick, json: JSON.stringify(aim) };
    room.aim(aim);
  }

  /** Returns where a finger has just aimed, or else where the target is. */
  #touchPoint(own: DrawnActor): Point | undefined {
    const { offset, until } = this.#touchAim;
    if (this.#room.now < until) return [own.x + offset[0], own.y + offset[1]];
    const target = this.#arena.drawn.get(own.state.target ?? "");
    return target && target !== own ? [target.x, target.y] : undefined;
  }
}
