/** Lists the controls that the skill bar does not already show, for the keyboard and for touch. */

import type { Room } from "../../src/index.ts";
import { inputsFor } from "../../src/prediction/windups.ts";
import { keyName } from "../../src/skill-bar.ts";
import { byId, make } from "../dom.ts";
import { whileHeld } from "./touch.ts";

export const bindsRightClick = ({ game }: Room) => Object.values(game.bindings).flat().includes("Mouse2");

/** Shows the hints until `signal` aborts. On a touch screen, an action that has no skill gets a button to hold. */
export function showHints(room: Room, signal: AbortSignal): void {
  const [{ game }, own] = [room, room.state()];
  const key = (input: string) => keyName(game.bindings[input]?.[0] ?? "");
  const onBar = Object.keys(own.skills).flatMap((skill) => inputsFor(game, own, skill));
  const actions = Object.values(game.kinds[own.kind]?.actions ?? {});
  const others = [...new Set(actions.flatMap(({ inputs }) => inputs))].filter((input) => !onBar.includes(input));
  const keys = [
    ...(own.body ? [[["up", "left", "down", "right"].map(key).join(""), "move"]] : []),
    ...(own.body && !bindsRightClick(room) ? [["Right-click", "walk there"]] : []),
    ...others.filter(key).map((input) => [key(input), input]),
    ["Click", "target"],
    ["Esc", "no target"],
    ["Alt-click", own.body && bindsRightClick(room) ? "inspect, or walk there" : "inspect"],
  ];
  const buttons = others.map((input) => {
    const button = make("button", { type: "button" }, input);
    whileHeld(button, (event) => event?.type !== "pointermove" && room.input(input, event !== undefined), signal);
    return make("li", { className: "for-touch" }, button);
  });
  byId("hints").replaceChildren(
    ...keys.map(([label, meaning]) => make("li", { className: "for-keys" }, make("kbd", {}, label), meaning)),
    ...buttons,
    make("li", { className: "for-touch" }, "Tap to target"),
  );
  signal.addEventListener("abort", () => byId("hints").replaceChildren());
}
