/**
 * Expands dense ticks, which the subprotocol `castline.v2.msgpack` sends, to packed ticks.
 *
 * An event is sent as the number of a form, which is an event with holes, and the values for those holes. The server
 * sends each form once, before its first use. docs/reference/protocol.md defines the format.
 */

import { SPAWN } from "../generated/decode.ts";
import { decode, Reader } from "./msgpack.ts";

/** A tick's first byte holds these two flags and the tick's lowest bits. Other messages begin with 0x80 or more. */
const [HAS_ACK, HAS_TICK, TICK_CYCLE, FIRST_OTHER_MESSAGE] = [0x40, 0x20, 32, 0x80];
/** Each entry of a tick begins with a head. Below `HAS_ACTOR`, the head is a form's number or one of the last three. */
const [HAS_ACTOR, SHORT_FORMS, WHOLE_STATE, WHOLE_EVENT, NEW_FORM] = [0x80, 112, 125, 126, 127];
/** A form's first item says what the form expands to. */
const [ARRAY_FORM, SPAWN_FORM, MARK_FORM, STATE_FORM] = [0, 2, 3, 4];
/** These are the ways in which the value for a hole is written. */
const [ANY_VALUE, THOUSANDTHS, INT16, INT24] = [0, 1, 2, 3];

type Form = [type: number, template: unknown, ...rest: unknown[]];

/** Decodes the messages of a MessagePack socket, in either subprotocol. It must be given all of them, in order. */
export class Expander {
  #forms: Form[] = [];
  #tick = 0;

  /** Returns a message as `castline.v1.msgpack` would have carried it. */
  decode(payload: Uint8Array): unknown {
    if ((payload[0] ?? FIRST_OTHER_MESSAGE) < FIRST_OTHER_MESSAGE) return this.#expand(new Reader(payload));
    const message = decode(payload);
    if (Array.isArray(message)) {
      this.#tick = message[0];
      return message;
    }
    const { forms = [], ...fields } = message as { type?: string; tick: number; forms?: Form[] };
    if (fields.type === "welcome") [this.#tick, this.#forms] = [fields.tick, forms];
    return fields;
  }

  #expand(reader: Reader): unknown[] {
    const flags = reader.unsigned(1);
    if (flags & HAS_TICK) this.#tick = reader.value() as number;
    else this.#tick += (flags + TICK_CYCLE - (this.#tick % TICK_CYCLE)) % TICK_CYCLE;
    const ack = flags & HAS_ACK ? reader.value() : null;
    const [events, states]: [unknown[], unknown[]] = [[], []];
    let actor: unknown = null;
    while (!reader.isDone) {
      const head = reader.unsigned(1);
      let number = head % HAS_ACTOR;
      if (number === NEW_FORM) this.#forms[reader.value() as number] = reader.value() as Form;
      else if (number === WHOLE_EVENT) events.push(reader.value());
      else if (number === WHOLE_STATE) states.push(reader.value());
      else {
        if (number >= SHORT_FORMS) number = SHORT_FORMS + 256 * (number - SHORT_FORMS) + reader.unsigned(1);
        if (head >= HAS_ACTOR) actor = reader.value();
        const form = this.#forms[number];
        if (!form) throw new RangeError(`the server has not sent the form ${number}`);
        // The mirror changes the states that it is given, so they must share nothing with the form.
        if (form[0] === STATE_FORM) states.push(changed(structuredClone(form[1]), reader.value(), form[2] as string[]));
        else events.push(filled(form, actor, reader));
      }
    }
    return [this.#tick, events, ack, states];
  }
}

function filled(form: Form, actor: unknown, reader: Reader): unknown {
  const [type, template] = form;
  if (type === MARK_FORM) return Number(template) + Number(form[2]) * Number(actor);
  const event = (Array.isArray(template) ? [...template] : { ...(template as object) }) as Record<string, unknown>;
  for (let index = 2; index < form.length; index += 2) event[form[index] as string] = hole(form[index + 1], reader);
  if (type === SPAWN_FORM) return [SPAWN, actor, event];
  event[type === ARRAY_FORM ? 1 : "actor"] = actor;
  return event;
}

function hole(way: unknown, reader: Reader): unknown {
  if (way === ANY_VALUE) return reader.value();
  if (way === THOUSANDTHS) return Number(reader.value()) / 1000;
  if (way === INT16) return (reader.unsigned(2) << 16) >> 16;
  return way === INT24 ? (reader.unsigned(3) << 8) >> 8 : reader.unsigned(2);
}

/** Applies a change to a part of a state. It returns undefined if the change removes that part. */
function changed(old: unknown, change: unknown, words: string[]): unknown {
  if (!Array.isArray(change)) return isMap(change) ? change.is : change;
  if (Array.isArray(old)) {
    for (let index = 0; index < change.length; index += 2) {
      old[change[index]] = changed(old[change[index]], change[index + 1], words);
    }
    return old;
  }
  // A Map is used because assigning to a key named __proto__ would change an object's prototype.
  const fields = new Map(isMap(old) ? Object.entries(old) : []);
  for (let index = 0; index < change.length; index += 2) {
    const key: string = typeof change[index] === "number" ? words[change[index]] : change[index];
    const value = changed(fields.get(key), change[index + 1], words);
    if (value === undefined) fields.delete(key);
    else fields.set(key, value);
  }
  return Object.fromEntries(fields);
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
