/** What the tests share: a fake server on a fake clock, and readers for the recorded matches in protocol/vectors. */

import { readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import { type JoinOptions, join, type Listener, type Room, type Transport } from "../src/index.ts";
import type { ActorState, StandingWall, Welcome, WorldObject } from "../src/types.ts";
import { decodeMessage } from "../src/wire/socket.ts";

/** One tick of a recorded match: the frames sent in each encoding, and sometimes the state that they should lead to. */
export interface Step {
  tick: number;
  json: string[];
  msgpack: string[];
  dense: string[];
  states?: ActorState[];
  objects?: WorldObject[];
  walls?: StandingWall[];
}

/** Reads one file of protocol/vectors. */
export function vectors(name: string) {
  return JSON.parse(readFileSync(new URL(`../../../protocol/vectors/${name}.json`, import.meta.url), "utf8"));
}

/** Returns the welcome message that a recorded match starts with. */
export const welcomeOf = (name: string): Welcome => JSON.parse(vectors(name).steps[0].json[0]);

/** The server's end of one socket. It records what the client sends. */
export class FakeLink {
  readonly url: string;
  readonly listener: Listener;
  readonly sent: Record<string, unknown>[] = [];
  closedWith: number | undefined;
  onMessage = (_: Record<string, unknown>) => {};

  constructor(url: string, listener: Listener) {
    this.url = url;
    this.listener = listener;
  }

  /** The messages that the client has sent, without joins and pings. */
  get commands(): Record<string, unknown>[] {
    return this.sent.filter(({ type }) => type !== "ping" && type !== "join");
  }

  /** Delivers a message to the client. */
  say(message: object): void {
    this.listener.received(JSON.stringify(message));
  }
}

/**
 * A server that sends only what a test tells it to. It replaces the timers and the clock for the length of the test.
 */
export class FakeServer {
  readonly links: FakeLink[] = [];
  readonly #context: TestContext;
  #milliseconds = 1000;

  constructor(context: TestContext) {
    this.#context = context;
    context.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
    context.mock.method(performance, "now", () => this.#milliseconds);
  }

  /** The socket that the client opened last. */
  get link(): FakeLink {
    return this.links.at(-1) as FakeLink;
  }

  readonly transport: Transport = (url, _, listener) => {
    const link = new FakeLink(url, listener);
    this.links.push(link);
    return {
      send: (payload) => {
        const message = decodeMessage(payload) as unknown as Record<string, unknown>;
        link.sent.push(message);
        link.onMessage(message);
      },
      close: (code) => (link.closedWith = code),
    };
  };

  /** Starts a join and opens its socket, but leaves the server's answer to the test. */
  beginJoin(options: JoinOptions = {}): Promise<Room> {
    const joining = join("ws://first/v1/rooms/a/ws", { ...options, transport: this.transport });
    this.link.listener.opened();
    return joining;
  }

  join(welcome: Welcome, options: JoinOptions = {}): Promise<Room> {
    const joining = this.beginJoin(options);
    this.link.say(welcome);
    return joining;
  }

  /** Advances the fake clock a millisecond at a time, running the timers that fall due. */
  wait(milliseconds: number): void {
    for (let passed = 0; passed < milliseconds; passed++) {
      this.#milliseconds++;
      this.#context.mock.timers.tick(1);
    }
  }

  /** Advances the fake clock without running any timer, as happens in a frozen tab. */
  freeze(milliseconds: number): void {
    this.#milliseconds += milliseconds;
  }
}

/** Lists the paths at which two plain values differ. Numbers within 0.0001 of each other count as equal. */
export function differences(left: unknown, right: unknown, path = ""): string[] {
  if (typeof left === "number" && typeof right === "number" && Math.abs(left - right) < 1e-4) return [];
  if (left && right && typeof left === "object" && typeof right === "object") {
    const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
    return [...keys].flatMap((key) => differences(Reflect.get(left, key), Reflect.get(right, key), `${path}.${key}`));
  }
  return left === right ? [] : [`${path}: ${JSON.stringify(left)} != ${JSON.stringify(right)}`];
}
