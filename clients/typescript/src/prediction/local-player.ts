/**
 * Sends the player's commands, and shows their outcome before the server has answered.
 *
 * `Forecast` predicts the whole actor from the rules that the server sends. With a server that sends none, `Prediction`
 * and the wind-ups stand in for it, and predict only a walk and the start of a skill.
 *
 * This module does two things around those. It times commands, so that the client knows which server tick will run each
 * one. And when new information moves the predicted position, it keeps the difference as a drawing offset that fades
 * out, so that the body glides instead of jumping.
 */

import type { Mirror } from "../mirror/mirror.ts";
import type { ActorState, Point, Pose } from "../types.ts";
import { type Command, type Connection, isPress, LAPSE_SECONDS } from "../wire/connection.ts";
import type { Clock } from "./clock.ts";
import { Forecast, type Outlook } from "./forecast.ts";
import { Prediction, STEERING_INPUTS } from "./prediction.ts";
import { inputsFor, readyState, type Windup } from "./windups.ts";

/**
 * A command that would reach the server later than this fraction of the way through a tick is held back. Jitter
 * could push it past the end of the tick, and the client could not tell which tick would run it.
 */
const LATEST_SAFE_FRACTION = 0.6;
/** A command that is held back is sent so as to arrive this fraction of the way through the next tick. */
const EARLIEST_SAFE_FRACTION = 0.15;
/** The time constant of the exponential fade of a correction. */
const SMOOTHING_SECONDS = 0.08;
/** A correction of more than this many body radii is shown at once, like a teleport, and is not smoothed. */
const LARGEST_SMOOTHED_RADII = 8;

/** Returns the last tick that a command which is given at the moment `arrival` can no longer safely reach. */
const closedTick = (arrival: number) => Math.floor(arrival + 1 - LATEST_SAFE_FRACTION);

/** The player at this client: the commands that are on their way to the server, and their predicted outcome. */
export class LocalPlayer {
  /** The skills that are expected to start, whose commands the server has not acknowledged yet. */
  windups: Windup[] = [];
  /** The total distance by which the server's ticks have moved the predicted position. */
  corrected = 0;
  /** Called when an input that is not for movement goes from off to on, with the `seq` of its command. */
  onPress: ((input: string, seq: number) => void) | undefined;
  /** While this is false nothing is predicted, and the actor is shown as the server has it. */
  predicts = true;
  forecast: Forecast;
  readonly #connection: Connection;
  readonly #clock: Clock;
  readonly #seenTick: () => number;
  #mirror: Mirror;
  #prediction: Prediction;
  /** What is added to the predicted position to hide corrections, as it was at the tick `at`. */
  #offset = { x: 0, y: 0, at: 0 };

  /** `seenTick` gives the tick at which other actors are being drawn. */
  constructor(connection: Connection, clock: Clock, mirror: Mirror, seenTick: () => number) {
    this.#connection = connection;
    this.#clock = clock;
    this.#seenTick = seenTick;
    this.#mirror = mirror;
    this.#prediction = new Prediction(mirror);
    this.forecast = new Forecast(mirror);
  }

  /**
   * Starts predicting afresh from the state that a resume has brought, keeping the held movement inputs. The aim is
   * kept too, unless the match is a new one, in which the server has no aim for the player.
   */
  restart(mirror: Mirror, isNewMatch: boolean): void {
    const aim = isNewMatch ? {} : this.#prediction.aim;
    this.windups = [];
    this.#mirror = mirror;
    this.forecast = new Forecast(mirror);
    this.#expect();
    this.#prediction = Object.assign(new Prediction(mirror), { aim });
    for (const [input, value] of this.#connection.held) {
      // The connection has already sent this input again. A `seq` of 0 lets any ack confirm it.
      if (STEERING_INPUTS.includes(input)) this.#prediction.steer(input, value, this.#landingTick()).seq = 0;
    }
  }

  /**
   * Calls `apply`, which applies a server tick to the mirror, and then reconciles the prediction with the new state.
   * Returns what `apply` returned.
   */
  applyTick<Value>(apply: () => Value): Value {
    const [value, jump] = this.#smoothly(() => {
      const applied = apply();
      this.forecast.catchUp();
      this.#expect();
      this.#prediction.reconcile();
      this.windups = this.windups.filter((windup) => windup.seq > (this.#mirror.ack ?? -1));
      return applied;
    });
    // The server rounds the positions that it sends, so a tiny difference is not counted as a misprediction.
    if (jump > 1e-3) this.corrected += jump;
    return value;
  }

  /** Sends an input. A movement input is predicted, and a press that is bound to a skill may start a wind-up. */
  input(input: string, value: number): void {
    const own = this.#ownState();
    const wasOn = this.#connection.held.get(input);
    const skills = Object.keys(own?.skills ?? {}).filter(
      (skill) => own && inputsFor(this.#mirror.game, own, skill).includes(input),
    );
    if (own?.body && STEERING_INPUTS.includes(input) && !skills.length) this.#steer(input, value);
    else {
      const seq = this.send({ type: "input", input, value });
      if (!value || wasOn) return;
      for (const skill of skills) this.guessWindup(skill, seq);
      this.onPress?.(input, seq);
    }
  }

  /** Predicts that an input which the server has let go of stays off until the command `seq` presses it again. */
  pressedAgain(input: string, value: number, seq: number): void {
    this.#smoothly(() => {
      this.#expect();
      if (!STEERING_INPUTS.includes(input)) return;
      this.#prediction.release(input);
      this.#prediction.steer(input, value, this.#landingTick()).seq = seq;
    });
  }

  /** Releases every held input at once, without waiting for a timer. */
  releaseAll(): void {
    for (const [input, value] of this.#connection.held) if (value) this.input(input, 0);
    this.#connection.flush();
  }

  /** Sends a `go_to`. The server lets go of the walking keys for a walk, so the client does too. */
  goTo(at: Point | null): number {
    for (const input of at ? STEERING_INPUTS : []) if (this.#connection.held.get(input)) this.input(input, 0);
    return this.send({ type: "go_to", at });
  }

  aim(aim: { at?: Point; angle?: number }): number {
    this.#prediction.aim = aim;
    return this.send({ type: "aim", ...aim });
  }

  /** Sends a command that bears on the prediction, and returns its `seq`. */
  send(command: Command): number {
    const lands = this.outlook() ? this.#timeNextCommand() : this.#landingTick();
    if (!this.outlook() && command.type !== "aim") this.#connection.flush();
    const seq = this.#connection.command(command.type === "target" ? command : this.#withTicks(command));
    this.#smoothly(() => this.#expect(lands));
    return seq;
  }

  /** Returns what the predictor expects now, or undefined while nothing is predicted by the server's rules. */
  outlook(): Outlook | undefined {
    return this.#isPredicting ? this.forecast.outlook(closedTick(this.#clock.arrival)) : undefined;
  }

  /** Shows the skill as starting, if nothing known would stop it, until the server acknowledges the command `seq`. */
  guessWindup(skill: string, seq: number): void {
    const own = this.#ownState();
    const hasOptedOut = this.forecast.rules?.skills.some(({ id, predicted }) => id === skill && !predicted);
    const state =
      own && this.#isPredicting && !hasOptedOut ? readyState(this.#mirror.game, own, skill, this.windups) : undefined;
    if (state === undefined) return;
    const windup = { skill, state, seq, began: this.#clock.now, lands: this.#landingTick() };
    this.#smoothly(() => (this.windups = [...this.windups, windup]));
  }

  /** Returns where to draw the player's body: its predicted pose, plus what remains of the smoothing offset. */
  pose(): Pose | undefined {
    const now = this.#clock.now;
    const pose = this.#unsmoothedPose(now, this.#clock.arrival);
    const remaining = this.#offsetRemaining(now);
    return (
      pose && { x: pose.x + this.#offset.x * remaining, y: pose.y + this.#offset.y * remaining, facing: pose.facing }
    );
  }

  get #isPredicting(): boolean {
    return this.predicts && this.#connection.isUp;
  }

  #steer(input: string, value: number): void {
    const lands = this.predicts ? this.#timeNextCommand() : this.#landingTick();
    const seq = this.#connection.command(this.#withTicks({ type: "input", input, value }));
    this.#smoothly(() => {
      this.#prediction.steer(input, value, lands).seq = seq;
      this.#expect(lands);
    });
  }

  /** Has the next command sent when it will arrive safely inside a known tick, and returns that tick. */
  #timeNextCommand(): number {
    const { arrival } = this.#clock;
    const delayTicks = closedTick(arrival) + EARLIEST_SAFE_FRACTION - arrival;
    if (delayTicks > 0) this.#connection.holdBack(delayTicks / this.#mirror.game.tick_rate);
    else this.#connection.flush();
    return closedTick(arrival) + 1;
  }

  #expect(lands = this.#landingTick()): void {
    this.forecast.expect(this.#connection.unacked, lands);
  }

  /**
   * Adds the tick that the player was looking at, to which the server rewinds other bodies for lag compensation, and
   * the tick after which a press lapses.
   */
  #withTicks(command: Command): Command {
    const { space, tick_rate } = this.#mirror.game;
    const expires = Math.floor(this.#clock.unstopped + (this.#clock.latency + LAPSE_SECONDS) * tick_rate);
    return { ...command, ...(space && { seen: this.#seenTick() }), ...(isPress(command) && { expires }) };
  }

  /** Returns the server tick that should run a command sent now. */
  #landingTick(): number {
    return Math.floor(this.#clock.arrival) + 1;
  }

  #ownState(): ActorState | undefined {
    return this.#mirror.actors.get(this.#mirror.own ?? "")?.state(Math.floor(this.#clock.now));
  }

  /** Returns the predicted pose, or the pose that the server last reported when no prediction is possible. */
  #unsmoothedPose(now: number, arrival: number): Pose | undefined {
    if (!this.#mirror.game.space) return undefined;
    const predict = () =>
      this.forecast.rules
        ? this.forecast.pose(closedTick(arrival), arrival)
        : this.#prediction.pose(arrival, this.forecast.hasHeard ? [] : this.windups);
    const predicted = this.#isPredicting ? predict() : undefined;
    return predicted ?? this.#mirror.actors.get(this.#mirror.own ?? "")?.trail.at(now);
  }

  /** Returns the fraction of the smoothing offset that has not faded yet. */
  #offsetRemaining(now: number): number {
    return Math.exp(-Math.abs(now - this.#offset.at) / this.#mirror.game.tick_rate / SMOOTHING_SECONDS);
  }

  /**
   * Calls `change`, and adds any jump that it causes in the predicted position to the smoothing offset, so that the
   * body is still drawn where it was. Returns the result of `change` and the length of the jump.
   */
  #smoothly<Value>(change: () => Value): [Value, number] {
    const { now, arrival } = this.#clock;
    const before = this.#unsmoothedPose(now, arrival);
    const value = change();
    const after = this.#unsmoothedPose(now, arrival);
    if (!before || !after) return [value, 0];
    const [dx, dy, remaining] = [before.x - after.x, before.y - after.y, this.#offsetRemaining(now)];
    const radius = this.#mirror.game.kinds[this.#ownState()?.kind ?? ""]?.body?.radius ?? 0;
    const kept = Number(Math.hypot(dx, dy) <= LARGEST_SMOOTHED_RADII * radius);
    this.#offset = {
      x: (this.#offset.x * remaining + dx) * kept,
      y: (this.#offset.y * remaining + dy) * kept,
      at: now,
    };
    return [value, Math.hypot(dx, dy)];
  }
}
