/** Shows a live room, with the player's controls, skill bar and key hints. */

import type { Room } from "../src/index.ts";
import { skillBar } from "../src/skill-bar.ts";
import { byId, setText } from "./dom.ts";
import { Controls } from "./input/controls.ts";
import { followed } from "./joining/address.ts";
import type { LastMatch } from "./match/last-match.ts";
import { Lobby } from "./match/lobby.ts";
import { History } from "./panels/history.ts";
import { Stage } from "./stage.ts";
import { IgnoredPresses } from "./story/ignored-presses.ts";

const HISTORY_SECONDS = 60;

/** Starts showing a room. Close the returned stage to stop. */
export function play(room: Room, lastMatch: LastMatch | undefined): Stage {
  const history = new History(room.game, HISTORY_SECONDS);
  const bar = skillBar(room);
  const presses = new IgnoredPresses(room);
  room.watchPresses((input, seq) => presses.press(room.actor ?? "", input, seq));
  const startHistories = (actors: string[]) => {
    for (const actor of actors) history.startFrom(room.state(actor), room.tick);
  };
  const stage = new Stage(room, history, 0, () => {
    room.predicts = byId<HTMLInputElement>("predict").checked;
    controls?.update();
    bar.update();
    lobby.update();
    lastMatch?.update();
    for (const refusal of presses.settle(room.ack ?? -1)) {
      history.takeEvent(refusal);
      stage.takeEvent(refusal);
    }
    setText(byId("latency"), `${Math.round(room.latency * 1000)} ms`);
  });
  const lobby = new Lobby(room, stage.signal);
  lastMatch?.attach(stage.signal);
  const hasActor = room.actors.includes(room.actor ?? "");
  const controls = hasActor
    ? new Controls(room, stage.arena, stage.canvas, (actor) => stage.inspector.inspect(actor), stage.signal)
    : undefined;
  const { follow } = followed();
  if (follow) stage.inspector.inspect(follow);
  if (!hasActor) stage.inspectOnClick(follow ? (actor) => room.follow(actor) : undefined);
  startHistories(room.actors);
  const stopListening = room.on("*", (event) => {
    // The session shows the errors of an edited game file, for as long as they last.
    if (event.event === "error" && event.error === "invalid_game") return;
    if (event.event === "resumed") startHistories(room.actors);
    else if (event.event === "spawn" && event.by_sight)
      startHistories(room.actors.filter((actor) => actor === event.actor));
    presses.takeEvent(event);
    history.takeEvent(event);
    stage.takeEvent(event);
    // An actor that changes kind comes as a whole state, with no events for the clips that it starts on.
    if (event.event === "spawn" && event.was) startHistories(room.actors.filter((actor) => actor === event.actor));
  });
  byId("bar").replaceChildren(bar.element);
  stage.signal.addEventListener("abort", () => {
    stopListening();
    byId("bar").replaceChildren();
  });
  return stage;
}
