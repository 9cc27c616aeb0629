/**
 * The client's public API: `join`, and the `Room` that it resolves to.
 *
 * A `Room` ties four parts together. `Connection` holds the socket and resumes when it drops. `Mirror` is the local
 * copy of the server's state. `Clock` estimates the server's tick. `LocalPlayer` sends the player's commands and
 * predicts their outcome.
 */

import { DelayedEvents } from "./delayed-events.ts";
import { CastlineError } from "./errors.ts";
import { Handlers } from "./handlers.ts";
import type { MirroredActor } from "./mirror/actor.ts";
import { advanced } from "./mirror/controller.ts";
import { Mirror } from "./mirror/mirror.ts";
import type { Announcement } from "./prediction/announcements.ts";
import { Clock } from "./prediction/clock.ts";
import { LocalPlayer } from "./prediction/local-player.ts";
import { OwnActor } from "./prediction/own-actor.ts";
import { entering } from "./prediction/own-clips.ts";
import { type Refusal, refusalOf } from "./prediction/refusals.ts";
import { stateInfo, type Windup } from "./prediction/windups.ts";
import { clamp } from "./predictor/numbers.ts";
import { RULES_VERSION } from "./predictor/rules.ts";
import type {
  ActorState,
  Cue,
  Events,
  Game,
  GameEvent,
  LayerState,
  MessageData,
  NameOf,
  Names,
  Point,
  Pose,
  Result,
  ServerMessage,
  ShownObject,
  StandingWall,
  Tick,
  Welcome,
  WithoutPayloads,
  WorldObject,
} from "./types.ts";
import { Connection } from "./wire/connection.ts";
import { type Encoding, type Transport, webSocket } from "./wire/socket.ts";

/** How to join a room. With no options, the player joins as a guest. */
export interface JoinOptions {
  /** The display name of a guest. It is ignored when there is a `ticket`. */
  name?: string;
  /** A signed ticket from your backend, which says who the player is. Without one, the player joins as a guest. */
  ticket?: string;
  /**
   * The {@link Room.resumeToken} of an earlier session, to take that seat back. `name`, `ticket` and `spectate` are then
   * ignored. If the seat has gone, the join fails with `unauthorized` or `unknown_room`.
   */
  resume?: string;
  /** Whether a guest only watches, and gets no actor. It is ignored when there is a `ticket`. The default is false. */
  spectate?: boolean;
  /** The id of an actor to {@link Room.follow} from the start. The actor need not be in the room yet. */
  follow?: string;
  /**
   * The game's name, for a server that has several. A room that a guest opens gets this game, and a room that plays
   * another refuses the join with `wrong_game`.
   */
  game?: string;
  /** The version of the game that this client was built for. A room of another refuses it with `wrong_version`. */
  version?: string;
  /** Whether the server also sends every actor's whole state ten times a second. The default is false. */
  snapshots?: boolean;
  /** The format of messages on the socket. The default is `msgpack`. */
  encoding?: Encoding;
  /** How many seconds to keep trying to reconnect after the connection drops, or to `resume`. The default is 30. */
  resumeFor?: number;
  /**
   * How many seconds in the past other actors are drawn, so that network jitter does not make them jump. The default is
   * two ticks, or more in a game with a `send_rate`. If you set this, the events that show other actors moving and
   * acting wait for as long.
   */
  interpolation?: number;
  /**
   * Whether the client shows the player's walk and skills ahead of the server. With false, the server does not send the
   * rules for that. The default is true.
   */
  predict?: boolean;
  /** Opens the sockets. The default is `webSocket`. */
  transport?: Transport;
}

const PING_SECONDS = 1;
/** How often the client looks for predicted phases and clip events that have come due. */
const ANNOUNCING_SECONDS = 1 / 60;
const OVERDUE_PING_SECONDS = 1.5;
const seconds = () => performance.now() / 1000;

/**
 * Joins a room, and resolves once the server has sent the room's state.
 * @param url The room's address, like `ws://HOST:PORT/v1/rooms/ROOM/ws`.
 * @typeParam N The game's names, as `castline types` writes them. With these, a misspelt name fails to compile.
 * @throws The promise rejects with a {@link CastlineError} if the server cannot be reached or refuses the player.
 */
export function join<N extends Names = Names>(url: string | URL, options: JoinOptions = {}): Promise<Room<N>> {
  return new Promise((resolve, reject) => new Room<N>(String(url), options, resolve, reject));
}

/**
 * One player's or spectator's view of a room, and the way to send it commands. Get one from {@link join}.
 *
 * The state stays up to date whether or not any handler listens. Most commands return a sequence number, or `seq`,
 * which {@link Room.ack} reaches once the server has dealt with the command. If the server rejects a command, an
 * `error` event carries its `seq`.
 */
export class Room<N extends Names = Names> {
  /** This never has a value. It lets the compiler tell which names the room was given. */
  declare readonly "~names"?: N;
  readonly #connection: Connection;
  readonly #clock = new Clock(seconds);
  readonly #handlers = new Handlers();
  readonly #interpolation: number | undefined;
  readonly #delayed = new DelayedEvents(
    (event) => this.#handlers.call(event),
    (tick) => (tick - this.#seenTick()) / this.tickRate,
  );
  /** The pings that await a pong, by id. */
  readonly #pings = new Map<number, { sent: number; answer?: (seconds: number) => void }>();
  #news: Announcement[] = [];
  #lastPingId = 0;
  #lastPingAt = 0;
  #timers: ReturnType<typeof setInterval>[] = [];
  #actor: string | null = null;
  #match: string | null = null;
  #mirror!: Mirror;
  #player!: LocalPlayer;
  #own!: OwnActor;
  readonly #startsPredicting: boolean;

  /** @internal Use `join`. */
  constructor(url: string, options: JoinOptions, joined: (room: Room<N>) => void, failed: (error: Error) => void) {
    const { name, ticket, resume, spectate = false, snapshots = false, encoding = "msgpack", resumeFor = 30 } = options;
    const { game, version, follow = null, transport = webSocket } = options;
    const builtFor = { ...(game && { game }), ...(version && { version }) };
    this.#startsPredicting = options.predict ?? true;
    const prediction = this.#startsPredicting ? RULES_VERSION : undefined;
    const settings = { url, encoding, snapshots, prediction, follow, builtFor, resumeFor, transport };
    this.#interpolation = options.interpolation;
    const newcomer = ticket ? { ticket } : { name, spectate };
    this.#connection = new Connection(settings, resume ? { resume } : newcomer, {
      received: (message) => {
        this.#receive(message);
        if (message.type === "welcome") joined(this);
      },
      pressedAgain: (input, value, seq) => this.#player.pressedAgain(input, value, seq),
      dropped: () => this.#emit({ event: "dropped" }),
      ended: (failure) => (this.#mirror || !failure ? this.#end(failure) : failed(failure)),
    });
    this.#connection.open();
  }

  /** The id of this player's actor, or null for a spectator. */
  get actor(): string | null {
    return this.#actor;
  }

  /**
   * The secret with which `join(url, { resume })` takes this seat back, even after the page is reloaded. Each resume
   * replaces the token, so save it after the join and again on each `resumed` event.
   */
  get resumeToken(): string {
    return this.#connection.token ?? "";
  }

  /** The match's id, which changes with a rematch and with `serve --reload`. Older servers send none. */
  get match(): string | null {
    return this.#match;
  }

  /** The ids of all the actors that this player can see, including the player's own. */
  get actors(): string[] {
    return [...this.#mirror.actors.keys()];
  }

  /** The game's description: its kinds of actor, skills, animation clips, walls and key bindings. */
  get game(): Game {
    return this.#mirror.game;
  }

  /** How many ticks the server runs in a second. */
  get tickRate(): number {
    return this.#mirror.game.tick_rate;
  }

  /**
   * The current time in ticks, with a fraction. This is the server's tick whose events are arriving about now, so it is
   * one network delay behind the server itself. It steps back only after a resume, or a stall of the server.
   */
  get now(): number {
    return this.#clock.now;
  }

  /** {@link Room.now}, rounded down to a whole tick. */
  get tick(): number {
    return Math.floor(this.now);
  }

  /** The round-trip time in seconds. It is the shortest of the last four pings, which leaves out jitter. */
  get latency(): number {
    return this.#clock.latency;
  }

  /** The `seq` of the latest command that the server has run or refused, or null if there has been none. */
  get ack(): number | null {
    return this.#mirror.ack;
  }

  /**
   * False while the client is reconnecting, and after the room is closed or left. Commands given while it is
   * reconnecting are sent once it is back.
   */
  get isConnected(): boolean {
    return this.#connection.isUp;
  }

  /** The phase that the match is in, or null if the game has no phases. */
  get phase(): NameOf<N, "phase"> | null {
    return this.#mirror.phase as NameOf<N, "phase"> | null;
  }

  /** The tick on which the phase runs out, or null if it has no fixed length. */
  get phaseEnds(): number | null {
    return this.#mirror.phaseEnds;
  }

  /** The room's variables, such as a score, by name. */
  get variables(): Readonly<Record<NameOf<N, "variable">, number>> {
    return this.#mirror.variables as Record<NameOf<N, "variable">, number>;
  }

  /** The data that the room's scripts publish for clients to show. An actor's cues are in that actor's state. */
  get cues(): readonly Cue[] {
    return this.#mirror.cues;
  }

  /** How the match ended, or null while it is still being played. */
  get result(): Result<N> | null {
    return this.#mirror.result as Result<N> | null;
  }

  /**
   * The projectiles and areas that this player can see, at their current positions. They include the player's own
   * projectiles that the server has not reported yet, which are marked `predicted`.
   */
  get objects(): ShownObject<N>[] {
    return this.#own.objects() as ShownObject<N>[];
  }

  /**
   * Whether the player's actor is shown ahead of the server. Set it to false to see the game as it would feel with no
   * prediction. A room that was joined with `predict: false` has no rules, and so can predict little more than a walk.
   */
  get predicts(): boolean {
    return this.#player.predicts;
  }

  set predicts(isOn: boolean) {
    this.#player.predicts = isOn;
  }

  /**
   * The moment, in ticks, at which the player's own actor is shown. It is a round trip after {@link Room.now} while
   * skills are predicted, and otherwise equal to it.
   */
  get predictedNow(): number {
    return this.#player.outlook() ? this.#clock.arrival : this.now;
  }

  /** The closed doors, and the walls in sight that effects have put up. The fixed walls are in `game.space`. */
  get walls(): readonly StandingWall[] {
    return this.#mirror.walls.standing;
  }

  /**
   * The skills that the client expects to start, because the player has just used them and the server has not answered
   * yet. {@link Room.predictedState} knows more, such as the later steps of a combo.
   */
  get windups(): readonly Windup<N["skill"]>[] {
    return this.#player.windups;
  }

  /**
   * The total distance by which the server has corrected this player's predicted position. It measures how well
   * prediction is working.
   */
  get corrected(): number {
    return this.#player.corrected;
  }

  /**
   * Returns an actor's state exactly as the server has it at the end of a tick, with no prediction.
   * @param actor The actor's id. The default is this player's actor.
   * @param tick The default is the current tick. A later tick gives the state as it will be if nothing else happens.
   * @throws A {@link CastlineError} with `unknown_actor` if the actor is not in {@link Room.actors}.
   * @throws A `RangeError` if `tick` is before the last tick that the server sent.
   */
  state(actor: string | null = this.#actor, tick = this.tick): ActorState<N> {
    if (tick < this.#mirror.tick) throw new RangeError(`tick ${tick} is past: the state is at ${this.#mirror.tick}`);
    return this.#findActor(actor).state(tick) as ActorState<N>;
  }

  /**
   * Returns the state of this player's actor with its skills, its channels and the stats that its skills cost as they
   * are predicted at {@link Room.predictedNow}. Everything else is as in {@link Room.state}.
   * @throws A {@link CastlineError} with `unknown_actor` if this player has no actor.
   */
  predictedState(): ActorState<N> {
    const [state, predicted] = [this.state(), this.#player.outlook()?.state];
    if (!predicted) return state;
    const { skills, channels, stats } = structuredClone(predicted);
    return { ...state, skills, channels, stats } as ActorState<N>;
  }

  /** @internal Sets the function that hears each new press of an input, so that the playground can follow its fate. */
  watchPresses(listener: (input: string, seq: number) => void): void {
    this.#player.onPress = listener;
  }

  /** @internal Returns the projectiles and areas at a whole tick, so that tests can compare them with the server's. */
  objectsAt(tick: number): WorldObject[] {
    return this.#mirror.objects(tick);
  }

  /**
   * Returns where to draw an actor on this frame, or null if it has no body. This player's actor is predicted, and the
   * others are interpolated slightly in the past.
   * @param actor The actor's id. The default is this player's actor.
   * @throws A {@link CastlineError} with `unknown_actor` if the actor is not in {@link Room.actors}.
   */
  pose(actor: string | null = this.#actor): Pose | null {
    const found = this.#findActor(actor);
    return (actor === this.#mirror.own ? this.#player.pose() : found.trail.at(this.#seenTick())) ?? null;
  }

  /**
   * Returns what each animation layer is playing on this frame. For this player's actor, that is predicted.
   * Another actor's clips are those of the same past moment as its {@link Room.pose}.
   * @param actor The actor's id. The default is this player's actor.
   * @param controller The name of one of the actor's controllers. The default is its first. An unknown name gives an
   * empty list.
   * @throws A {@link CastlineError} with `unknown_actor` if the actor is not in {@link Room.actors}.
   */
  clips(actor: string | null = this.#actor, controller?: string): LayerState<N>[] {
    const { controllers } = this.#findActor(actor);
    const [first] = controllers.keys();
    if (actor !== this.#mirror.own && (this.game.space || this.#interpolation !== undefined))
      return this.#findActor(actor).playedAt(controller ?? first ?? "", this.#seenTick()) as LayerState<N>[];
    const found = controllers.get(controller ?? first ?? "");
    const layers = found?.playing(this.now) ?? [];
    if (actor !== this.#mirror.own || !found) return layers as LayerState<N>[];
    const outlook = this.#player.outlook();
    if (outlook) return this.#own.clips(controller ?? first ?? "", layers, outlook) as LayerState<N>[];
    for (const { skill, state, began } of this.#player.forecast.hasHeard ? [] : this.windups) {
      const animation = stateInfo(this.game, skill, state)?.animation;
      if (!animation || (animation.controller ?? first) !== (controller ?? first)) continue;
      const index = layers.findIndex((playing) => playing.layer === animation.layer);
      const [outgoing, info] = [layers[index], found.layers[index]];
      const clip = info?.clips[animation.clip];
      if (!outgoing || !info || !clip) continue;
      // This imitates the cross-fade that the server will start. A clip with a negative speed plays from its end.
      const speed = clamp(this.state().stats[animation.speed_stat as N["stat"]] ?? animation.speed ?? 1, 0.01, 100);
      const start = clip.speed < 0 ? clip.length : 0;
      const entered = { ...entering(outgoing, animation.clip, start, animation.fade), playback_speed: speed };
      layers[index] = {
        layer: outgoing.layer,
        weight: outgoing.weight,
        ...advanced(info, entered, Math.max(0, this.now - began) / this.tickRate),
      };
    }
    return layers as LayerState<N>[];
  }

  /**
   * Returns how much of a skill's cooldown is predicted to have passed for this player's actor, from 0 (just started) to 1 (ready).
   * @throws A {@link CastlineError} with `unknown_actor` if this player has no actor.
   */
  cooldown(skill: N["skill"]): number {
    const cooldown = (this.#player.outlook()?.state ?? this.state()).skills[skill]?.cooldown;
    return cooldown ? clamp((this.predictedNow - cooldown.started) / (cooldown.ends - cooldown.started), 0, 1) : 1;
  }

  /**
   * Returns why a press of a skill's key would be refused now, or null if the press would start the skill, at once or
   * after waiting in a queue. Use it to grey out a button and to tell the player what is missing.
   * @throws A {@link CastlineError} with `unknown_actor` if this player has no actor.
   */
  refusal(skill: N["skill"]): Refusal | null {
    const { state = this.state(), horizon = this.tick } = this.#player.outlook() ?? {};
    return refusalOf(this.game, state, skill, horizon + 1);
  }

  /**
   * Calls `handler` for each event with this name, and returns a function that unsubscribes it. If a handler throws,
   * the error is logged and the other handlers still run.
   */
  on<Name extends keyof Events<N>>(name: Name, handler: (event: Events<N>[Name]) => void): () => void;
  /** Calls `handler` for every event, and returns a function that unsubscribes it. */
  on(name: "*", handler: (event: GameEvent<N>) => void): () => void;
  on(name: string, handler: (event: never) => void): () => void {
    return this.#handlers.add(name, handler as (event: GameEvent) => void);
  }

  /**
   * Presses, moves or releases one of the game's inputs. The input keeps its value until it is set again. No `seq` is
   * returned, because a movement input may wait a few milliseconds before it is sent.
   * @param value From -1 to 1, or a boolean. 0 or false releases the input. The default is 1.
   * @throws A `RangeError` if `value` is not from -1 to 1.
   */
  input(input: N["input"], value: number | boolean = 1): void {
    const number = Number(value);
    if (!(Math.abs(number) <= 1)) throw new RangeError(`an input's value is from -1 to 1, not ${value}`);
    this.#player.input(input, number);
    this.#announce();
  }

  /**
   * Sets the movement stick, which is the inputs `move_x` and `move_y`. `move(0, 0)` stops.
   * @throws A `RangeError` if `x` or `y` is not from -1 to 1.
   */
  move(x: number, y: number): void {
    this.input("move_x" as N["input"], x);
    this.input("move_y" as N["input"], y);
  }

  /**
   * Walks to a point, round any walls. Null ends that walk, and so does moving the stick or pressing a walking key.
   * @returns The command's `seq`.
   */
  goTo(at: Point | null): number {
    return this.#player.goTo(at);
  }

  /**
   * Aims `at` a point, or along an `angle` in degrees anticlockwise from +x. With neither, the actor faces the way that
   * it walks.
   * @returns The command's `seq`.
   */
  aim(aim: { at?: Point; angle?: number } = {}): number {
    return this.#player.aim(aim);
  }

  /**
   * Selects the actor with this id as the player's target. Null clears the target.
   * @returns The command's `seq`.
   */
  target(target: string | null): number {
    return this.#player.send({ type: "target", target });
  }

  /**
   * Uses a skill directly, without an input. The game must list the skill among the `buttons` of the actor's kind.
   * @param aim The actor or point to use the skill on. `target` defaults to the player's current target, and null means
   * no target.
   * @returns The command's `seq`.
   */
  use(skill: N["button"], aim: { target?: string | null; at?: Point } = {}): number {
    const seq = this.#player.send({ type: "use", skill, ...aim });
    this.#player.guessWindup(skill, seq);
    this.#announce();
    return seq;
  }

  /**
   * Releases a skill that is being held, such as a guard. A skill that has no held phase plays on to its end.
   * @returns The command's `seq`.
   */
  stop(skill: N["button"]): number {
    const seq = this.#player.send({ type: "stop", skill });
    this.#announce();
    return seq;
  }

  /**
   * Sends one of the custom messages that the game's server code declares.
   * @returns The command's `seq`.
   * @throws A {@link CastlineError} with `too_large` if the encoded message is over 4,096 bytes.
   */
  send<Name extends N["message"]>(name: Name, ...data: MessageData<N, Name>): number;
  /** Sends one of the messages that the game's code declares, where the game's types do not give its data. */
  send(this: WithoutPayloads, name: N["message"], data?: Record<string, unknown>): number;
  send(name: string, data: unknown = {}): number {
    return this.#connection.command({ type: "message", name, data });
  }

  /**
   * Says that this player is ready for the phase to end, or takes that back.
   * @returns The command's `seq`.
   */
  ready(isReady = true): number {
    return this.#connection.command({ type: "ready", ready: isReady });
  }

  /**
   * Turns this player's actor into one of the kinds that the current phase offers.
   * @returns The command's `seq`.
   */
  choose(kind: string): number {
    return this.#connection.command({ type: "choose", kind });
  }

  /**
   * Changes the display name of this player's actor. The server refuses this for a player who has a ticket.
   * @returns The command's `seq`.
   */
  rename(name: string): number {
    return this.#connection.command({ type: "rename", name });
  }

  /**
   * In a game with `space.interest`, asks to be sent what is near this actor. With null, a player is sent what is near
   * its own body again, and a spectator the whole room.
   * @returns The command's `seq`.
   */
  follow(actor: string | null): number {
    return this.#connection.follow(actor);
  }

  /** Measures one round trip to the server, in seconds. Resolves to NaN if the room is closed or left first. */
  ping(): Promise<number> {
    return new Promise((answer) => (this.#connection.isOver ? answer(Number.NaN) : this.#ping(answer)));
  }

  /** Leaves the room for good. The server removes the player's actor, and the `closed` event is emitted. */
  leave(): void {
    this.#connection.close(false);
  }

  /**
   * Ends this session but keeps its seat, which {@link Room.resumeToken} can take back within the server's `--grace`.
   * The `closed` event is emitted.
   */
  disconnect(): void {
    this.#connection.close(true);
  }

  #findActor(actor: string | null): MirroredActor {
    const found = this.#mirror.actors.get(actor ?? "");
    if (!found) throw new CastlineError("unknown_actor", `no actor ${actor} is in sight; look in room.actors first`);
    return found;
  }

  /** Returns the tick at which other actors are drawn, which is the interpolation delay before now. */
  #seenTick(): number {
    if (this.#interpolation !== undefined) return this.now - this.#interpolation * this.tickRate;
    return this.now - 1 - Math.ceil(this.tickRate / (this.game.send_rate ?? this.tickRate));
  }

  #receive(message: ServerMessage): void {
    if (message.type === "welcome") this.#takeWelcome(message);
    else if (message.type === "tick") this.#takeTick(message);
    else if (message.type === "prediction") this.#player.forecast.take(message);
    else if (message.type === "pong") this.#takePong(message.id, message.tick);
    // A room closes when its match is over, and that is no error.
    else if (message.type === "error" && !(message.error === "room_closed" && this.result)) {
      const { type: _, ...fields } = message;
      this.#emit({ event: "error", ...fields });
    }
  }

  /** Replaces the whole local state with the one in a welcome, which the server sends on a join and on each resume. */
  #takeWelcome(welcome: Welcome): void {
    this.#delayed.flush();
    const isResume = this.#mirror !== undefined;
    const isNewMatch = this.#match !== (welcome.match ?? null);
    this.#actor = welcome.actor;
    this.#match = welcome.match ?? null;
    this.#mirror = new Mirror(welcome);
    this.#clock.start(welcome.tick, welcome.tick_rate);
    this.#handlers.restart(welcome.tick);
    // This ping measures the latency. Like any message after a welcome, it also tells the server that the welcome
    // arrived, so that the server can revoke the previous resume token.
    this.#ping();
    if (isResume) {
      this.#player.restart(this.#mirror, isNewMatch);
      this.#own.restart(this.#mirror);
      this.#emit({ event: "resumed" });
      return;
    }
    this.#player = new LocalPlayer(this.#connection, this.#clock, this.#mirror, () => this.#seenTick());
    this.#player.predicts = this.#startsPredicting;
    this.#own = new OwnActor(this.#player, this.#clock, this.#mirror);
    // Held actions are repeated one tick behind the clock. Otherwise a release that arrived slightly late would follow
    // a repeat which said that the action was still held on that tick.
    const repeat = () => this.isConnected && this.#handlers.repeatHeld(this.#mirror, this.tick - 1);
    this.#timers = [
      setInterval(repeat, 1000 / this.tickRate),
      setInterval(() => this.#ping(), PING_SECONDS * 1000),
      setInterval(() => this.#announce(), ANNOUNCING_SECONDS * 1000),
    ];
    globalThis.document?.addEventListener("visibilitychange", this.#releaseIfHidden);
  }

  /** A hidden page gets no `keyup` and draws no frames, so its game would never release the keys that were down. */
  readonly #releaseIfHidden = (): void => {
    if (document.hidden) this.#player.releaseAll();
  };

  #takeTick(message: Tick): void {
    const isLate = this.#clock.recordTick(message.tick);
    // A page that has long been hidden still gets messages, but its timers may run only once a minute.
    if (isLate || seconds() - this.#lastPingAt > OVERDUE_PING_SECONDS) this.#ping();
    this.#handlers.repeatHeld(this.#mirror, message.tick - 1);
    const events = this.#player.applyTick(() => this.#mirror.apply(message));
    // The prediction takes the events in first, so that no handler sees a projectile twice.
    const news = this.#own.news(events);
    if (this.#interpolation) this.#delayed.add(events, this.#actor);
    else for (const event of events) this.#handlers.call(event);
    this.#announce(news);
    this.#handlers.repeatHeld(this.#mirror, message.tick, events);
  }

  /** Tells game code the news of the player's own actor. A handler may give a command, whose news then comes last. */
  #announce(news = this.#own.news()): void {
    const isAnnouncing = this.#news.length > 0;
    this.#news.push(...news);
    if (isAnnouncing) return;
    for (const event of this.#news) this.#emit(event);
    this.#news = [];
  }

  #ping(answer?: (seconds: number) => void): void {
    if (!this.isConnected && !answer) return;
    this.#lastPingAt = seconds();
    this.#pings.set(++this.#lastPingId, { sent: this.#lastPingAt, ...(answer && { answer }) });
    if (this.isConnected) this.#connection.send({ type: "ping", id: this.#lastPingId });
  }

  /** Times the ping with this id. Earlier pings that were lost with a dropped socket get the same answer. */
  #takePong(id: number, tick: number | undefined): void {
    const ping = this.#pings.get(id);
    if (!ping) return;
    const trip = seconds() - ping.sent;
    this.#clock.recordPong(ping.sent, tick);
    for (const [earlier, { answer }] of this.#pings) {
      if (earlier <= id && this.#pings.delete(earlier)) answer?.(trip);
    }
  }

  #end(failure: CastlineError | null): void {
    this.#timers.forEach(clearInterval);
    globalThis.document?.removeEventListener("visibilitychange", this.#releaseIfHidden);
    this.#delayed.flush();
    for (const { answer } of this.#pings.values()) answer?.(Number.NaN);
    this.#emit({
      event: "closed",
      error: failure?.error ?? null,
      message: failure?.message ?? "the room has closed, or was left",
    });
  }

  /** Calls the handlers of an event that the client makes itself, such as `dropped` or `closed`. */
  #emit(fields: { event: string; [field: string]: unknown }): void {
    this.#handlers.call({ tick: this.#mirror.tick, actor: this.#actor, ...fields } as GameEvent);
  }
}
