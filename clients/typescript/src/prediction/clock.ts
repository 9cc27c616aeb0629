/**
 * Clock synchronisation: estimates the server's tick between messages.
 *
 * The server skips quiet ticks and the network delays the rest unevenly, so the last tick received is too jerky to
 * animate by. Each message therefore gives a sample of the offset between the two clocks: its tick, minus the local
 * time in ticks. Delay can only make that offset smaller, so the largest recent sample is the most accurate. `now` is
 * the local time plus that sample. Samples expire, so that the clock follows a lasting change in the delay.
 *
 * `now` trails the server by the one-way delay, and a command takes as long again to travel back. A command sent now
 * therefore reaches the server one round trip after `now`. That moment is `arrival`, which prediction runs to.
 *
 * A server that has stalled skips the time that it lost, so all its later ticks look late. One late tick may only be
 * jitter, and after a stalled link the late ticks come in one burst. So the clock steps back only once ticks have kept
 * coming late for a moment, or a ping that was sent after the first of them has confirmed it.
 */

/**
 * The clock stops this long after the last tick received. The server sends a tick at least once a second, so a longer
 * silence means that the connection has stalled.
 */
const LONGEST_EXTRAPOLATION_SECONDS = 1.5;
const SAMPLE_LIFETIME_SECONDS = 2;
const ROUND_TRIPS_KEPT = 4;
/** A tick that is this far behind the clock is late. A server catches up by itself on a shorter stall. */
const LATE_SECONDS = 0.25;
const CONFIRMING_SECONDS = 0.1;

/** One client's estimate of the server's tick and of the round-trip time. */
export class Clock {
  readonly #seconds: () => number;
  #tickRate = 1;
  #lastTick = 0;
  #highestReading = 0;
  /**
   * Recent samples of the offset, oldest first. A sample is dropped when a newer one has at least as large an offset,
   * so the first is always the best and the next takes over when it expires.
   */
  #samples: { at: number; offset: number }[] = [];
  #roundTrips: number[] = [];
  /** The local time since which every tick has been late. */
  #lateSince: number | undefined;

  /** `seconds` reads a monotonic local clock. */
  constructor(seconds: () => number) {
    this.#seconds = seconds;
  }

  /** The round-trip time in seconds. Taking the shortest recent one leaves out jitter. */
  get latency(): number {
    return this.#roundTrips.length ? Math.min(...this.#roundTrips) : 0;
  }

  /** The tick, with a fraction, whose events should be arriving now. */
  get now(): number {
    const limit = this.#lastTick + LONGEST_EXTRAPOLATION_SECONDS * this.#tickRate;
    this.#highestReading = Math.max(this.#highestReading, this.#lastTick, Math.min(this.unstopped, limit));
    return this.#highestReading;
  }

  /** What `now` would be if it ran on through a silence. */
  get unstopped(): number {
    return this.#seconds() * this.#tickRate + (this.#samples[0]?.offset ?? 0);
  }

  /** The tick, with a fraction, that the server will be at when a message sent now reaches it. */
  get arrival(): number {
    return this.now + this.latency * this.#tickRate;
  }

  /** Sets the clock to the tick of a welcome, and forgets the earlier samples. */
  start(tick: number, tickRate: number): void {
    this.#tickRate = tickRate;
    this.#highestReading = tick;
    this.#samples = [];
    this.#lateSince = undefined;
    this.#sample(tick);
  }

  /** Takes a tick that has just arrived. Returns whether it is the first late one, which calls for a ping. */
  recordTick(tick: number): boolean {
    const wasOnTime = this.#lateSince === undefined;
    // A paused room repeats its tick, and the clock stays stopped meanwhile.
    if (tick === this.#lastTick) this.#sample(tick);
    else this.#judge(tick, this.#seconds() - CONFIRMING_SECONDS);
    return wasOnTime && this.#lateSince !== undefined;
  }

  /** Takes a pong, whose ping was sent at the local time `sent`, and the server's tick in it. */
  recordPong(sent: number, tick: number | undefined): void {
    this.#roundTrips = [...this.#roundTrips, this.#seconds() - sent].slice(-ROUND_TRIPS_KEPT);
    if (tick !== undefined && (this.#lateSince ?? Infinity) <= sent) this.#judge(tick, sent);
  }

  /** Takes a tick, and steps back to it if ticks have been late since the local time `confirmedUntil`. */
  #judge(tick: number, confirmedUntil: number): void {
    if (tick >= this.now - LATE_SECONDS * this.#tickRate) this.#lateSince = undefined;
    else if (this.#lateSince === undefined) this.#lateSince = this.#seconds();
    else if (this.#lateSince <= confirmedUntil) this.start(tick, this.#tickRate);
    this.#sample(tick);
  }

  #sample(tick: number): void {
    const at = this.#seconds();
    const offset = tick - at * this.#tickRate;
    this.#lastTick = tick;
    this.#samples = this.#samples.filter(
      (sample) => sample.offset > offset && sample.at > at - SAMPLE_LIFETIME_SECONDS,
    );
    this.#samples.push({ at, offset });
  }
}
