/**
 * Keeps a player connected to a room, and resumes the session when a socket drops.
 *
 * The server keeps a dropped player's place in the room, called a seat, for a while. Each welcome message carries a
 * resume token for that seat. After a drop, the client reconnects with exponential backoff and joins with the token.
 * The server answers with a new welcome, which holds the room's whole state; missed events are not replayed.
 *
 * Each command has a sequence number, `seq`, and is kept until the server's `ack` reaches that number. After a resume
 * the client sends the unacknowledged commands again, so none is lost or run twice. It also sends the inputs that are
 * still held, because the server releases a player's inputs when the socket drops. A new page that joins with a saved
 * token has lost count, so it numbers its commands from the `ack` in its welcome.
 *
 * A browser answers the server's WebSocket pings even for a frozen page. The client therefore joins with `heartbeat`,
 * and the room's pings are that heartbeat. When they stop, the server releases the inputs and sends `released`. The
 * client reads that message once it runs again, and sends the inputs that are still held.
 *
 * A press or a use lapses if it is held up, so that it does not fire seconds after the player gave it. The client drops
 * a stale one instead of sending it again. One that is already on its way carries `expires`, by which the server drops it.
 */

import { CastlineError, refusal } from "../errors.ts";
import type { ServerMessage, Welcome } from "../types.ts";
import { Expander } from "./dense.ts";
import { decodeMessage, type Encoding, encodeAs, type Link, type Payload, type Transport } from "./socket.ts";

const NORMAL_CLOSE = 1000;
/**
 * The WebSocket close codes after which resuming is pointless: a normal close, a refusal or kick (1008), and a message
 * that was too large (1009).
 */
const FINAL_CLOSES = [NORMAL_CLOSE, 1008, 1009];
/** The code with which the client closes a socket and keeps the seat, which the code 1000 would give up. */
const GIVING_UP_CLOSE = 4000;
const LARGEST_MESSAGE_BYTES = 4096;
const MOST_UNACKED_COMMANDS = 1000;
const KEPT_FOLLOWS = 16;
const SILENCE_TIMEOUT_SECONDS = 5;
const WELCOME_TIMEOUT_SECONDS = 10;
const MOST_REDIRECTS = 8;
const FIRST_BACKOFF_SECONDS = 0.05;
const LONGEST_BACKOFF_SECONDS = 2;
/** A press that is this much later than usual is no longer what the player wants. */
export const LAPSE_SECONDS = 1;

/** A command for the server, before it has been given its `seq`. */
export type Command = { type: string; input?: string; value?: number; [field: string]: unknown };

/** Whether a command is a `use`, or an `input` that is not a release. Only these lapse. */
export const isPress = ({ type, value }: Command) => type === "use" || (type === "input" && Boolean(value));

/** The join options that a connection needs, with their defaults filled in. */
export interface Settings {
  url: string;
  encoding: Encoding;
  snapshots: boolean;
  /** The version of the rules to ask for, or undefined if the client does not predict. */
  prediction: number | undefined;
  /** The actor that the client follows from the start. */
  follow: string | null;
  builtFor: { game?: string; version?: string };
  resumeFor: number;
  transport: Transport;
}

/** Who is joining: a ticket's holder, a guest, or a player who has a seat already. */
export type Credentials = { ticket: string } | { name: string | undefined; spectate: boolean } | { resume: string };

/** The callbacks through which a connection reports to its room. */
export interface Owner {
  received(message: ServerMessage): void;
  /** Called when the server has let go of an input that is still held, which the command `seq` now presses again. */
  pressedAgain(input: string, value: number, seq: number): void;
  /** Called when the socket is lost and the connection starts trying to resume. */
  dropped(): void;
  /** Called once, when the connection is over for good. `failure` is null if the room closed or the player left. */
  ended(failure: CastlineError | null): void;
}

/** One player's session with a room, which may span many sockets. */
export class Connection {
  /** True from a welcome until that socket is lost. */
  isUp = false;
  /** True once the session has ended for good. */
  isOver = false;
  /** The latest value of each input that the player has set. */
  readonly held = new Map<string, number>();
  readonly #settings: Settings;
  readonly #owner: Owner;
  /** What the next join sends: at first a ticket or a guest's details, and later the resume token. */
  #credentials: Credentials;
  #wasWelcomed = false;
  #link: Link | undefined;
  #seq = 0;
  /** The commands that await their ack, each with the `performance.now()` at which it was given. */
  #unacked: { message: Command & { seq: number }; given: number }[] = [];
  /** The latest `follow` commands that were not refused. Each join states the last, so that it holds through a resume. */
  #follows: { actor: string | null; seq: number }[] = [];
  #heldBack: { payloads: Payload[]; timer: ReturnType<typeof setTimeout> } | undefined;
  /** The error in the latest message, if it was one. A server that closes a socket on purpose says why just before. */
  #closeReason: CastlineError | undefined;
  /**
   * The seconds since the last message. They are counted by a timer, and not read from a clock, so that the time for
   * which a tab was frozen is not mistaken for a dead connection.
   */
  #silentSeconds = 0;
  #redirects = 0;
  /** While resuming: when to give up, in milliseconds of `performance.now()`, and the next backoff, in seconds. */
  #retry: { until: number; wait: number; timer?: ReturnType<typeof setTimeout> } | undefined;
  readonly #silenceTimer = setInterval(() => this.#checkSilence(), 1000);

  constructor(settings: Settings, credentials: Credentials, owner: Owner) {
    this.#settings = settings;
    this.#credentials = credentials;
    this.#owner = owner;
  }

  /** The token with which to resume, or undefined while the player has no seat. */
  get token(): string | undefined {
    return "resume" in this.#credentials ? this.#credentials.resume : undefined;
  }

  /** Opens a new socket in place of any current one, and joins through it. */
  open(url = this.#settings.url): void {
    const { encoding, snapshots, builtFor, transport } = this.#settings;
    this.#discardLink();
    this.#closeReason = undefined;
    let link: Link | undefined;
    let hasOpened = false;
    const expander = new Expander();
    // A socket that has been replaced may still report messages or its close, which must be ignored.
    const isCurrent = () => link !== undefined && link === this.#link;
    try {
      link = this.#link = transport(url, `castline.v1.${encoding}`, {
        opened: () => {
          hasOpened = true;
          const { prediction } = this.#settings;
          const { actor: follow } = this.#follows.at(-1) ?? { actor: this.#settings.follow };
          const wishes = {
            snapshots,
            heartbeat: true,
            ...builtFor,
            ...(follow !== null && { follow }),
            ...(prediction && { prediction }),
          };
          if (isCurrent()) this.send({ type: "join", ...wishes, ...this.#credentials });
        },
        received: (payload) => isCurrent() && this.#receive(decodeMessage(payload, expander)),
        closed: (code) => isCurrent() && this.#closed(code, hasOpened ? undefined : unreachable(url)),
      });
    } catch {
      this.#end(unreachable(url));
    }
  }

  /** Ends the session. The close code tells the server whether to keep the seat. */
  close(keepsSeat: boolean): void {
    this.flush();
    this.#link?.close(keepsSeat ? GIVING_UP_CLOSE : NORMAL_CLOSE);
    this.#link = undefined;
    this.#end(null);
  }

  /**
   * Numbers a command, sends it and returns its `seq`. A command given while resuming is sent after the next welcome.
   * One given after the session has ended is never sent.
   */
  command(fields: Command): number {
    const message = { ...fields, seq: this.#seq + 1 };
    const payload = encodeAs(this.#settings.encoding, message);
    // The server disconnects a player for good over an oversized message, so refuse to send one.
    if ((typeof payload === "string" ? new TextEncoder().encode(payload) : payload).length > LARGEST_MESSAGE_BYTES) {
      throw new CastlineError("too_large", `a message may take at most ${LARGEST_MESSAGE_BYTES} bytes; send less data`);
    }
    this.#seq = message.seq;
    if (this.#unacked.push({ message, given: performance.now() }) > MOST_UNACKED_COMMANDS) this.#unacked.shift();
    if (message.type === "input" && message.input !== undefined) this.held.set(message.input, message.value ?? 0);
    if (this.isUp && this.#heldBack) this.#heldBack.payloads.push(payload);
    else if (this.isUp) this.#link?.send(payload);
    return message.seq;
  }

  /** The commands that await their ack, oldest first. */
  get unacked(): (Command & { seq: number })[] {
    return this.#unacked.map(({ message }) => message);
  }

  /** Has the commands that are given from now on wait for this long before they are sent, unless they wait already. */
  holdBack(seconds: number): void {
    this.#heldBack ??= { payloads: [], timer: setTimeout(() => this.flush(), seconds * 1000) };
  }

  /** Sends at once the commands that are being held back. */
  flush(): void {
    const { payloads = [], timer } = this.#heldBack ?? {};
    this.#heldBack = undefined;
    clearTimeout(timer);
    for (const payload of payloads) this.#link?.send(payload);
  }

  follow(actor: string | null): number {
    const seq = this.command({ type: "follow", actor });
    this.#follows = [...this.#follows, { actor, seq }].slice(-KEPT_FOLLOWS);
    return seq;
  }

  /** Sends a message once, with no `seq`. The message is lost if the socket is down. */
  send(message: object): void {
    this.#link?.send(encodeAs(this.#settings.encoding, message));
  }

  #receive(message: ServerMessage): void {
    this.#silentSeconds = 0;
    this.#closeReason = message.type === "error" ? refusal(message.error, message.message) : undefined;
    if (message.type === "welcome") this.#takeWelcome(message);
    else if (message.type === "moved") this.#followRedirect(message.url);
    else if (message.type === "released") this.#pressAgain(this.#heldInputs());
    else if (message.type === "lapsed") this.#takeLapse(message.seq);
    else if (this.isUp) {
      if (message.type === "error") this.#follows = this.#follows.filter(({ seq }) => seq !== message.seq);
      if (message.type === "tick") this.#acknowledge(message.ack);
      this.#owner.received(message);
    }
  }

  /** Stores the new resume token, then resends the unacknowledged commands and the inputs that are still held. */
  #takeWelcome(welcome: Welcome): void {
    this.#heldBack?.payloads.splice(0);
    this.#credentials = { resume: welcome.resume };
    this.#wasWelcomed = this.isUp = true;
    this.#seq = Math.max(this.#seq, welcome.ack ?? 0);
    this.#retry = undefined;
    this.#redirects = 0;
    this.#acknowledge(welcome.ack);
    for (const waiting of this.#unacked) {
      // A ping takes a stale command's place, so that the ack still reaches its `seq`.
      if (isPress(waiting.message) && performance.now() - waiting.given > LAPSE_SECONDS * 1000)
        waiting.message = { type: "ping", id: 0, seq: waiting.message.seq };
      this.send(waiting.message);
    }
    for (const [input, value] of this.#heldInputs()) {
      if (!this.#unacked.some(({ message }) => message.input === input && message.value))
        this.command({ type: "input", input, value });
    }
    this.#owner.received(welcome);
  }

  #heldInputs(): [string, number][] {
    return [...this.held].filter(([, value]) => value);
  }

  #pressAgain(inputs: [string, number][]): void {
    for (const [input, value] of inputs)
      this.#owner.pressedAgain(input, value, this.command({ type: "input", input, value }));
  }

  /** Sends a lapsed press again if it is the last word on its input, which the player is then still holding. */
  #takeLapse(seq: number): void {
    const lastSeq = (input: string) => this.#unacked.findLast(({ message }) => message.input === input)?.message.seq;
    this.#pressAgain(this.#heldInputs().filter(([input]) => lastSeq(input) === seq));
  }

  #acknowledge(ack: number | null | undefined): void {
    if (typeof ack === "number") this.#unacked = this.#unacked.filter(({ message }) => message.seq > ack);
  }

  /** Joins again at the address in a `moved` message, which a cluster sends when another server has the room. */
  #followRedirect(url: string): void {
    this.#markDropped();
    if (++this.#redirects <= MOST_REDIRECTS) this.open(url);
    else this.#closed(GIVING_UP_CLOSE, new CastlineError("unreachable", "the servers keep passing the room on"));
  }

  #checkSilence(): void {
    if (this.#link && ++this.#silentSeconds > (this.isUp ? SILENCE_TIMEOUT_SECONDS : WELCOME_TIMEOUT_SECONDS)) {
      this.#closed(GIVING_UP_CLOSE, new CastlineError("disconnected", "the server has fallen silent"));
    }
  }

  /** Handles the loss of a socket, by ending the session or by trying to resume it. */
  #closed(code: number, cause: CastlineError | undefined): void {
    const error = this.#closeReason ?? cause ?? new CastlineError("disconnected", `the link closed with code ${code}`);
    this.#discardLink();
    this.#redirects = 0;
    if (code === NORMAL_CLOSE && this.#wasWelcomed) this.#end(null);
    else if (!this.token || FINAL_CLOSES.includes(code) || error.error === "room_failed") this.#end(error);
    else this.#tryAgain(error);
  }

  /**
   * Schedules the next attempt to resume, or gives up once `resumeFor` has passed. The backoff is randomised, so that
   * the clients of a restarted server do not all come back at once.
   */
  #tryAgain(error: CastlineError): void {
    this.#retry ??= { until: performance.now() + this.#settings.resumeFor * 1000, wait: FIRST_BACKOFF_SECONDS };
    const retry = this.#retry;
    if (performance.now() >= retry.until) {
      this.#end(error);
      return;
    }
    retry.timer = setTimeout(() => this.open(), retry.wait * (500 + 500 * Math.random()));
    retry.wait = Math.min(retry.wait * 2, LONGEST_BACKOFF_SECONDS);
    this.#markDropped();
  }

  #markDropped(): void {
    if (this.isUp) {
      this.isUp = false;
      this.#owner.dropped();
    }
  }

  #discardLink(): void {
    const link = this.#link;
    this.#link = undefined;
    // With no link this sends nothing. The commands have not been acknowledged, so a resume sends them.
    this.flush();
    this.#silentSeconds = 0;
    link?.close(GIVING_UP_CLOSE);
  }

  #end(failure: CastlineError | null): void {
    if (this.isOver) return;
    this.isOver = true;
    this.isUp = false;
    clearInterval(this.#silenceTimer);
    clearTimeout(this.#retry?.timer);
    this.#owner.ended(failure);
  }
}

function unreachable(url: string): CastlineError {
  const advice = "check that the server is up and the address is like ws://HOST:PORT/v1/rooms/ROOM/ws";
  return new CastlineError("unreachable", `cannot open ${url}; ${advice}`);
}
