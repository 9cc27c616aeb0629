/**
 * The page's player, who keeps one seat through reloads, outages, renames and reviews.
 *
 * A player's page never leaves its room. It saves the seat's resume token in the tab, and the next page in that tab takes the
 * seat back. When the connection drops, the client tries to resume for as long as the page is open, because a
 * restarted server keeps a seat for only a short while after it is back.
 */

import { CastlineError, type JoinOptions, join, type Room } from "../../src/index.ts";
import { byId, setText } from "../dom.ts";
import { LastMatch } from "../match/last-match.ts";
import { describeEnding } from "../story/ending.ts";
import * as address from "./address.ts";
import { slowed } from "./network.ts";
import { type Failure, hideNotice, type Notice, noticeFor, setBanner, setStatus, showNotice } from "./notices.ts";
import { forgetSeat, savedName, savedSeat, saveName, saveSeat } from "./saved.ts";

/** A drop that is over sooner than this, such as a room's move to another server, gets no banner. */
const QUIET_DROP_SECONDS = 2;
const NEWS_SECONDS = 8;
/** A resume fails with one of these errors if the server no longer has the seat. */
const SEAT_GONE = ["unauthorized", "unknown_room"];
const SEAT_GONE_REASON =
  "The server keeps the seat of an absent player for only a short while, or until its room closes.";

const field = (id: string) => byId<HTMLInputElement>(id);
const isSeatGone = (error: unknown) => SEAT_GONE.includes((error as Failure).error ?? "");

/** Joins the room in the page's address, and keeps the header and the notices true to the connection. */
export class Session {
  roomName = address.fromAddress("room") || address.madeUpRoom();
  /** The room that was joined last. It stays after its session has ended, so that its last moment can be shown. */
  room: Room | undefined;
  /** The result that `room` had before its rematch. */
  lastMatch: LastMatch | undefined;
  readonly #onMatch: () => void;
  #state: "joining" | "live" | "dropped" | "offline" = "offline";
  #hasTicket = false;
  /** Why the player is offline. */
  #notice: Notice | undefined;
  /** The errors in the game file, while `serve --reload` cannot load an edit. */
  #editErrors = "";
  #isShown = true;
  #dropTimer: ReturnType<typeof setTimeout> | undefined;

  /** `onMatch` is called when `room` has a match that is new to the page, which must then be drawn afresh. */
  constructor(onMatch: () => void) {
    this.#onMatch = onMatch;
    field("name").value = address.fromAddress("name") ?? savedName() ?? "";
    field("name").onchange = () => this.#rename();
    addEventListener("pagehide", () => this.#putSeatAside());
    // The Back button can bring a page back as it was, without loading it again.
    addEventListener("pageshow", ({ persisted }) => persisted && this.join());
  }

  get #isSeated(): boolean {
    return this.#state === "live" || this.#state === "dropped";
  }

  /** Says whether the room is on the screen. While a recording is there instead, the session goes on in silence. */
  setShown(isShown: boolean): void {
    this.#isShown = isShown;
    if (isShown) this.#report();
    else {
      hideNotice();
      setBanner("");
    }
  }

  /** Takes this tab's seat back if it has one, and otherwise joins afresh. It does nothing unless offline. */
  async join(spectate = address.fromAddress("watch") !== null): Promise<void> {
    if (this.#state !== "offline") return;
    const ticket = field("ticket").hidden ? "" : field("ticket").value.trim();
    this.roomName = address.roomOfTicket(ticket) ?? this.roomName;
    address.setInAddress("room", this.roomName);
    if (!address.isRoomName(this.roomName)) return this.#refuseRoomName();
    byId<HTMLAnchorElement>("invite").href = address.invitationTo(this.roomName);
    this.#enter("joining");
    const saved = ticket || spectate ? undefined : savedSeat(this.roomName);
    try {
      const resumed = saved && (await this.#resume(saved.token));
      const name = field("name").value.trim();
      const room = resumed ?? (await this.#connect({ spectate, ...(name && { name }), ...(ticket && { ticket }) }));
      this.#hasTicket = resumed ? saved?.hasTicket === true : ticket !== "";
      this.#takeSeat(room);
      if (saved && !resumed && this.#isShown)
        setBanner(`You have joined as a new player. ${SEAT_GONE_REASON}`, "wait", NEWS_SECONDS);
    } catch (error) {
      if (!(error instanceof CastlineError)) throw error;
      this.#enter("offline", noticeFor(error, ticket !== ""));
      // Pasting another ticket then replaces this one.
      field("ticket").select();
    }
  }

  #connect(options: JoinOptions): Promise<Room> {
    const transport = slowed(() => ({ delay: field("delay").valueAsNumber, jitter: field("jitter").valueAsNumber }));
    return join(address.socketOf(this.roomName), {
      ...options,
      ...address.wantedGame(),
      ...address.followed(),
      transport,
      resumeFor: Infinity,
    });
  }

  /** Takes a saved seat back, or resolves to undefined if the seat has gone. */
  async #resume(token: string): Promise<Room | undefined> {
    try {
      return await this.#connect({ resume: token });
    } catch (error) {
      if (!isSeatGone(error)) throw error;
      forgetSeat(this.roomName);
      return undefined;
    }
  }

  #refuseRoomName(): void {
    const detail = `A room's name is ${address.ROOM_NAME_RULE}.`;
    this.#enter("offline", { heading: "No room can have that name", detail, action: "Join a new room" });
    this.roomName = address.madeUpRoom();
  }

  #takeSeat(room: Room): void {
    let { match } = room;
    this.room = room;
    this.lastMatch = new LastMatch(room);
    field("ticket").value = "";
    room.on("dropped", () => this.#enter("dropped"));
    room.on("resumed", () => {
      this.#takeWelcome(room);
      if (room.match !== match) this.#onMatch();
      match = room.match;
    });
    room.on("closed", (failure) => this.#isSeated && this.#end(room, failure));
    room.on("rename", ({ actor }) => actor === room.actor && this.#showName(room));
    room.on("error", ({ error, message }) => {
      if (error !== "invalid_game") return;
      this.#editErrors = message;
      this.#report();
    });
    this.#takeWelcome(room);
    this.#showName(room);
    if (this.#canRename(room)) {
      const { name, actor } = room.state();
      // A guest who gave no name is told from the others by the number in its actor's id, as in `guest-2`.
      const wanted = address.fromAddress("name")?.trim() || name || `Player ${actor.split("-").at(-1)}`;
      if (wanted !== name) room.rename(wanted);
    }
    this.#onMatch();
    // Expose the room, so that a developer can try the client from the browser's console.
    Object.assign(window, { room });
  }

  /** Each welcome brings a new resume token. If the game file is still wrong, the server says so again after it. */
  #takeWelcome(room: Room): void {
    this.#saveSeat(room, true);
    this.#editErrors = "";
    this.#enter("live");
  }

  #putSeatAside(): void {
    if (!this.room || !this.#isSeated) return;
    this.#state = "offline";
    if (this.#saveSeat(this.room, false)) this.room.disconnect();
    else this.room.leave();
  }

  /** Returns whether the seat was worth saving. A guest who only watches loses nothing by joining afresh. */
  #saveSeat(room: Room, isInUse: boolean): boolean {
    if (room.actor === null && !this.#hasTicket) return false;
    saveSeat(this.roomName, { token: room.resumeToken, hasTicket: this.#hasTicket }, isInUse);
    return true;
  }

  #end(room: Room, failure: Failure): void {
    forgetSeat(this.roomName);
    if (room.result)
      this.#enter("offline", { ...describeEnding(room.result, room.actor, room.game), action: "Play again" });
    else if (!isSeatGone(failure)) this.#enter("offline", noticeFor(failure, this.#hasTicket));
    else {
      const notice = { heading: "Your seat has gone", detail: SEAT_GONE_REASON, action: "Join again" };
      this.#enter("offline", { ...notice, asksForTicket: this.#hasTicket });
    }
  }

  #canRename(room: Room): boolean {
    return this.#isSeated && !this.#hasTicket && room.actors.includes(room.actor ?? "");
  }

  #rename(): void {
    const name = field("name").value.trim();
    field("name").blur();
    if (name) {
      saveName(name);
      // A name in the address would win over the saved name on the next load.
      address.setInAddress("name", null);
      if (this.room && this.#canRename(this.room)) this.room.rename(name);
    } else if (this.room) this.#showName(this.room);
  }

  #showName(room: Room): void {
    const name = field("name");
    name.disabled = this.#hasTicket;
    name.title = this.#hasTicket ? "Your ticket gives you your name" : "";
    if (!room.actors.includes(room.actor ?? "")) return;
    // A name that the player did not choose is only a placeholder, so that it is not carried into the next match.
    const shown = room.state().name ?? room.actor ?? "";
    name.placeholder = shown;
    if (document.activeElement !== name && (name.value || savedName())) name.value = shown;
  }

  #enter(state: "joining" | "live" | "dropped" | "offline", notice?: Notice): void {
    [this.#state, this.#notice] = [state, notice];
    this.#report();
  }

  /** Shows the state in the header, the banner and the notice. */
  #report(): void {
    clearTimeout(this.#dropTimer);
    if (!this.#isShown) return;
    setText(byId("room"), this.roomName);
    setBanner("");
    if (this.#notice) showNotice(this.#notice);
    else hideNotice();
    if (this.#state === "offline") setStatus("Offline", "bad");
    else if (this.#state !== "live") {
      setStatus(this.#state === "joining" ? "Joining" : "Reconnecting", "wait");
      const words = `Waiting for the server at ${location.host}. This page keeps trying by itself.`;
      this.#dropTimer = setTimeout(() => this.#isShown && setBanner(words), QUIET_DROP_SECONDS * 1000);
    } else if (this.#editErrors) {
      setStatus("Edit not loaded", "bad");
      setBanner(`You are still playing the game as it was before your edit.\n${this.#editErrors}`, "bad");
    } else setStatus("Live", "good");
  }
}
