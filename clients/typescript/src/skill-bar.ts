/**
 * A ready-made skill bar for a web page.
 *
 * The bar lives in a shadow root, so that its styles and the page's do not mix. It uses no inline style sheet and
 * parses no markup, so it works under a strict content security policy.
 */

import { inputsFor, stateInfo } from "./prediction/windups.ts";
import type { Room } from "./room.ts";
import type { ActorState, Names } from "./types.ts";

/** A row of buttons, one for each skill of the player's actor. Get one from {@link skillBar}. */
export interface SkillBar {
  /** The element to add to the page. Restyle it with `--castline-size`, `--castline-accent` and `::part(skill)`. */
  element: HTMLElement;
  /** Redraws the bar from the room's state. Call this on every frame. */
  update(): void;
}

/** The least distance between a tooltip and the edge of the window, in pixels. */
const TIP_MARGIN = 4;
/** A finger cannot hover, so a tap on a grey button shows its tooltip for this long. */
const TAP_TIP_MILLISECONDS = 2000;
const KEY_NAMES: Record<string, string> = { Mouse0: "LMB", Mouse1: "MMB", Mouse2: "RMB" };

const STYLE = `
:host { display: flex; flex-wrap: wrap; justify-content: center; gap: 8px; font: 12px/1.35 system-ui, sans-serif; }
button { --size: var(--castline-size, 58px); position: relative; width: var(--size); height: var(--size); padding: 0;
  border: 1px solid #ffffff26; border-radius: 10px; color: #fff; font: inherit; cursor: pointer; touch-action: none;
  background: linear-gradient(160deg, hsl(var(--hue) 42% 36%), hsl(var(--hue) 46% 17%)); }
button:hover, button:focus-visible, .running { border-color: var(--castline-accent, #f5b342); outline: none; }
.running { box-shadow: 0 0 0 2px var(--castline-accent, #f5b342); }
.waiting { border-style: dashed; border-color: #fff; }
[aria-disabled=true] { background: #1d222d; color: #8490a8; }
.cooling { background: hsl(var(--hue) 22% 36%); color: #b9c2d4; }
[aria-disabled=true] img { filter: grayscale(1) opacity(0.5); }
button > * { position: absolute; pointer-events: none; }
.icon { inset: 9px 0 17px; display: grid; place-items: center; font-size: 23px; line-height: 1; overflow: hidden; }
img { height: 100%; max-width: 100%; min-height: 0; }
.name { inset: auto 2px 3px; overflow: hidden; font-size: 10px; text-overflow: ellipsis; white-space: nowrap; }
.fill { inset: 0; border-radius: 9px; background: conic-gradient(transparent calc(var(--ready) * 1turn), #000000b3 0); }
.recharge { inset: auto 7px 1px; height: 2px; background: var(--castline-accent, #f5b342);
  scale: var(--recharged) 1; transform-origin: left; }
.key { top: -7px; left: -3px; padding: 0 5px; border: 1px solid #ffffff30; border-radius: 5px; background: #0d1017;
  color: #dfe5f1; font-size: 10px; font-weight: 600; }
.charges { right: 2px; bottom: 16px; padding: 0 3px; border-radius: 5px; background: #0d1017b3; font-size: 11px;
  font-weight: 700; color: var(--castline-accent, #f5b342); }
.key:empty, .charges:empty, .tip > :empty { display: none; }
@media (hover: none) and (pointer: coarse) { .key { display: none; } }
.tip { display: none; z-index: 1; bottom: calc(100% + 14px); left: 50%; translate: -50%; width: max-content;
  max-width: 230px; padding: 8px 11px; border: 1px solid #ffffff26; border-radius: 8px; background: #0d1017;
  color: #b9c2d4; text-align: left; overflow-wrap: anywhere; }
button:focus-visible .tip, .explaining .tip { display: grid; gap: 2px; }
@media (hover: hover) { button:hover .tip { display: grid; gap: 2px; } }
.title { color: #fff; font-weight: 650; } .reason { color: #ff8585; }`;

/** Returns a short label for a key binding, such as `W` for `KeyW`, `Shift` for `ShiftLeft` or `LMB` for `Mouse0`. */
export function keyName(code: string): string {
  return KEY_NAMES[code] ?? code.replace(/^(Key|Digit)|(?<=Shift|Control|Alt)(Left|Right)$/, "");
}

/** Returns the label for an input's bindings, which shows its first key and its first mouse button, as in `J/LMB`. */
function keysOf(codes: string[]): string {
  const key = codes.find((code) => !/^(Mouse|Button|Axis)\d/.test(code));
  const shown = [key, codes.find((code) => code.startsWith("Mouse"))].filter((code) => code !== undefined);
  return (shown.length ? shown : codes.slice(0, 1)).map(keyName).join("/");
}

/**
 * Makes a skill bar for the player's actor. Each button shows a skill's icon, name, keys, uses left and cooldown, and
 * uses the skill when it is clicked. The bar is empty for a spectator.
 */
export function skillBar<N extends Names>(typedRoom: Room<N>): SkillBar {
  const room = typedRoom as unknown as Room;
  const element = document.createElement("div");
  const root = element.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  let slots: Slot[] = [];
  let shownLayout = "";

  function update(): void {
    const state = room.actor !== null && room.actors.includes(room.actor) ? room.predictedState() : undefined;
    const skills = Object.keys(state?.skills ?? {});
    // Another kind may bind the same skills to other keys.
    const layout = JSON.stringify([state?.kind, skills]);
    if (layout !== shownLayout) {
      shownLayout = layout;
      for (const slot of slots) slot.release();
      slots = state ? skills.map((skill) => new Slot(room, state, skill)) : [];
      root.replaceChildren(...slots.map((slot) => slot.button));
    }
    if (state) for (const slot of slots) slot.update(state);
  }

  update();
  return { element, update };
}

/** Appends a span to `parent`, and returns the span. */
function addPart(parent: HTMLElement, className: string, text = ""): HTMLElement {
  return parent.appendChild(Object.assign(document.createElement("span"), { className, textContent: text }));
}

/** Shifts a tooltip sideways by as much as an edge of the window would cut off. */
function keepOnScreen(tip: HTMLElement): void {
  tip.style.marginLeft = "0";
  const { left, right } = tip.getBoundingClientRect();
  const overhang = Math.max(0, right - document.documentElement.clientWidth + TIP_MARGIN);
  tip.style.marginLeft = `${Math.max(TIP_MARGIN - left, -overhang)}px`;
}

function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** One skill's button on the bar. */
class Slot {
  readonly button = document.createElement("button");
  readonly #room: Room;
  readonly #skill: string;
  /** The input that is bound to the skill. If there is one, a click presses that input as its key would. */
  readonly #input: string | undefined;
  /** Whether the game lets a player use the skill directly, with `room.use`. */
  readonly #isButton: boolean;
  readonly #charges: HTMLElement;
  readonly #cost: HTMLElement;
  readonly #reason: HTMLElement;
  /** The ticks between which the next charge comes back. */
  #recharge: { started: number; ends: number | null } = { started: 0, ends: null };
  #isDown = false;
  /** The time until which a tap keeps the tooltip open. */
  #explainsUntil = 0;

  constructor(room: Room, state: ActorState, skill: string) {
    const { button } = this;
    const { name = skill, icon = null, description = null } = room.game.skills[skill] ?? {};
    this.#room = room;
    this.#skill = skill;
    [this.#input] = inputsFor(room.game, state, skill);
    this.#isButton = room.game.kinds[state.kind]?.buttons.includes(skill) ?? false;
    button.type = "button";
    button.part.add("skill");
    button.dataset.skill = skill;
    button.ariaLabel = name;
    button.style.setProperty("--hue", String(Object.keys(room.game.skills).indexOf(skill) * 47 + 210));
    showIcon(addPart(button, "icon"), icon, name);
    addPart(button, "fill");
    addPart(button, "name", name);
    addPart(button, "recharge");
    addPart(button, "key", keysOf(room.game.bindings[this.#input ?? ""] ?? []));
    this.#charges = addPart(button, "charges");
    const tip = addPart(button, "tip");
    addPart(tip, "title", name);
    if (description) addPart(tip, "description", description);
    this.#cost = addPart(tip, "cost");
    this.#reason = addPart(tip, "reason");
    button.onpointerenter = button.onfocus = () => requestAnimationFrame(() => keepOnScreen(tip));
    button.onpointerdown = (event) => {
      // Keep the button from taking the keyboard focus, or Space would press it again.
      event.preventDefault();
      button.setPointerCapture(event.pointerId);
      if (event.pointerType !== "mouse" && button.ariaDisabled === "true") {
        this.#explainsUntil = performance.now() + TAP_TIP_MILLISECONDS;
        button.classList.add("explaining");
        keepOnScreen(tip);
      }
      this.#press();
    };
    button.onmousedown = (event) => event.preventDefault();
    button.onlostpointercapture = () => this.release();
    button.onclick = ({ detail: clicks }) => {
      // A click with a count of 0 comes from the keyboard or a screen reader, and has no pointer events.
      if (clicks === 0) {
        this.#press();
        this.release();
      }
    };
  }

  update(state: ActorState): void {
    const current = state.skills[this.#skill];
    if (!current) return;
    const isGuessed = this.#room.windups.some((windup) => windup.skill === this.#skill);
    const isUnbound = this.#input === undefined && !this.#isButton;
    const refusal = this.#room.refusal(this.#skill);
    // A skill that is running is highlighted, so it is not greyed out merely for running.
    const reason = isUnbound ? "It is not yours to use" : refusal?.reason === "running" ? undefined : refusal?.message;
    const isCooling = current.blockers?.includes("cooldown") === true;
    const cost = Object.entries(stateInfo(this.#room.game, this.#skill, current.state)?.cost ?? {});
    // A stat of which each use takes one, such as ammunition, is a count of the uses that are left.
    const [stock] = cost.find(([, amount]) => amount === 1) ?? [];
    const count = current.charges ?? (stock && Math.max(0, Math.floor(state.stats[stock] ?? 0)));
    const prices = cost.map(([stat, amount]) => (amount === null ? stat : `${stat} ${amount}`));
    this.button.className = current.phase !== "idle" || isGuessed ? "running" : current.waiting ? "waiting" : "";
    this.button.classList.toggle("cooling", isCooling);
    this.button.classList.toggle("explaining", performance.now() < this.#explainsUntil);
    this.button.ariaDisabled = String(reason !== undefined);
    this.button.style.setProperty("--ready", isCooling ? this.#room.cooldown(this.#skill).toFixed(3) : "1");
    this.button.style.setProperty("--recharged", this.#rechargedShare(current.recharged ?? null).toFixed(3));
    setText(this.#charges, String(count ?? ""));
    setText(this.#cost, prices.length ? `Cost: ${prices.join(", ")}` : "");
    setText(this.#reason, reason ?? "");
  }

  /**
   * Returns how much of the next charge has come back, or 0 if none is spent. The server says only when the charge
   * will be back, so its wait is measured from when the bar first saw that tick.
   */
  #rechargedShare(ends: number | null): number {
    const now = this.#room.predictedNow;
    if (ends !== this.#recharge.ends) this.#recharge = { started: now, ends };
    return ends === null ? 0 : Math.min(1, (now - this.#recharge.started) / Math.max(1, ends - this.#recharge.started));
  }

  /** Lets go of the skill if the button is down. A toggled skill keeps running. */
  release(): void {
    if (!this.#isDown) return;
    this.#isDown = false;
    if (this.#input !== undefined) this.#room.input(this.#input, 0);
    else if (this.#isStillButton() && !this.#room.game.skills[this.#skill]?.toggle) this.#room.stop(this.#skill);
  }

  /** The actor may have changed kind while the button was down, and the server would then refuse a `stop`. */
  #isStillButton(): boolean {
    const { actor, actors, game } = this.#room;
    return actors.includes(actor ?? "") && game.kinds[this.#room.state().kind]?.buttons.includes(this.#skill) === true;
  }

  #press(): void {
    this.#isDown = true;
    if (this.#input !== undefined) this.#room.input(this.#input, 1);
    else if (this.#isButton) this.#room.use(this.#skill);
  }
}

/**
 * Shows a skill's icon, which is either an image's address or up to four characters of text. If there is no usable
 * icon, the first two letters of the skill's name are shown.
 */
function showIcon(holder: HTMLElement, icon: string | null, name: string): void {
  const initials = [...name].slice(0, 2).join("");
  if (icon && /^(data:image\/|https?:\/\/)|\.(png|svg|jpe?g|webp|gif)$/i.test(icon)) {
    const onerror = () => holder.replaceChildren(initials);
    holder.append(Object.assign(document.createElement("img"), { src: icon, alt: "", onerror }));
  } else holder.textContent = icon && [...icon].length <= 4 ? icon : initials;
}
