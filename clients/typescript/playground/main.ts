/** The playground's entry point. It shows either the live room or a recording, and wires up the page's header. */

import { Admin } from "./admin/admin.ts";
import { byId, setText } from "./dom.ts";
import { offerGames, showGame } from "./joining/games.ts";
import { setStatus, showNotice } from "./joining/notices.ts";
import { Session } from "./joining/session.ts";
import { play } from "./playing.ts";
import { type Replay, readRecording } from "./replay.ts";
import { review } from "./reviewing.ts";
import type { Stage } from "./stage.ts";

const field = (id: string) => byId<HTMLInputElement>(id);
const session = new Session(() => !isReviewing && drawRoom());
let stage: Stage | undefined;
let isReviewing = false;
/** Whether the notice is about a file, in which case closing the notice is all that there is to do. */
let isFileRefused = false;

function drawRoom(): void {
  stage?.close();
  stage = session.room && play(session.room, session.lastMatch);
  if (session.room) showGame(session.room.game.name);
}

/** Shows a recording in place of the room. The player keeps the seat meanwhile. */
function openRecording(text: string): void {
  let replay: Replay;
  try {
    replay = readRecording(text);
  } catch (error) {
    isFileRefused = true;
    session.setShown(false);
    showNotice({ heading: "That file cannot be opened", detail: (error as Error).message, action: "Back" });
    return;
  }
  [isReviewing, isFileRefused] = [true, false];
  session.setShown(false);
  stage?.close();
  stage = review(replay);
  setText(byId("room"), replay.recording.room);
  setStatus("Recording", "wait");
  showTab("inspect");
}

function closeFileNotice(): void {
  isFileRefused = false;
  session.setShown(!isReviewing);
}

function closeRecording(): void {
  isReviewing = false;
  session.setShown(true);
  drawRoom();
}

function showTab(shown: string): void {
  for (const tab of ["inspect", "admin"]) {
    byId(tab).hidden = tab !== shown;
    byId(`${tab}-tab`).ariaSelected = String(tab === shown);
  }
}

function copyInvitation(event: Event): void {
  // There is no clipboard over plain HTTP to another machine. The link then opens, and its address can be copied.
  if (!navigator.clipboard) return;
  const link = byId<HTMLAnchorElement>("invite");
  event.preventDefault();
  link.blur();
  navigator.clipboard.writeText(link.href).then(
    () => {
      setText(link, "Link copied");
      setTimeout(() => setText(link, "Invite a player"), 1500);
    },
    () => open(link.href, "_blank", "noopener"),
  );
}

for (const tab of ["inspect", "admin"]) byId(`${tab}-tab`).onclick = () => showTab(tab);
for (const slider of ["delay", "jitter"]) {
  const show = () => setText(byId(`${slider}-value`), `${field(slider).value} ms`);
  field(slider).oninput = show;
  show();
}
// A control that kept the focus would take the keys from the game. A click on its label focuses it after `pointerup`.
byId("network").onpointerup = () => setTimeout(() => byId("network").querySelector<HTMLElement>(":focus")?.blur());
byId("notice").onsubmit = (event) => {
  event.preventDefault();
  if (isFileRefused) closeFileNotice();
  else session.join();
};
addEventListener("keydown", ({ key }) => key === "Escape" && isFileRefused && closeFileNotice());
byId("watch").onclick = () => session.join(true);
byId("back").onclick = closeRecording;
byId("open").onclick = () => field("file").click();
field("file").onchange = async () => {
  const text = await field("file").files?.[0]?.text();
  field("file").value = "";
  if (text !== undefined) openRecording(text);
};
byId("invite").onclick = copyInvitation;
offerGames();
new Admin(session, openRecording);
session.join();
