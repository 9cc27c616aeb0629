/** The interface between the client and a WebSocket, and the encoding of the messages that cross it. */

import { asMap } from "../mirror/mirror.ts";
import type { ServerMessage } from "../types.ts";
import { Expander } from "./dense.ts";
import { encode } from "./msgpack.ts";

/** The format of messages on the socket. MessagePack is smaller, and JSON is easier to read when debugging. */
export type Encoding = "msgpack" | "json";
/** One WebSocket message: a string for JSON, or bytes for MessagePack. */
export type Payload = string | Uint8Array<ArrayBuffer>;

/** The client's callbacks, which a {@link Transport} calls as things happen on its socket. */
export interface Listener {
  /** Call this once the socket is open and can send. */
  opened(): void;
  /** Call this with each whole message from the server, in order. */
  received(payload: Payload): void;
  /** Call this with the WebSocket close code, or with 1006 if the socket broke or never opened. */
  closed(code: number): void;
}

/** One socket that a {@link Transport} has opened. */
export interface Link {
  /** Sends one message. It must not throw if the socket is not open; the message is then dropped. */
  send(payload: Payload): void;
  /** Closes the socket with a WebSocket close code. It may be called on a socket that is already closed. */
  close(code: number): void;
}

/**
 * Opens a socket to `url` with the given WebSocket subprotocol, and reports to `listener` after it has returned. It is
 * called again for each reconnection. Supply your own to simulate lag, or to use something other than `WebSocket`.
 *
 * Where the subprotocol is `castline.v1.msgpack`, offer `castline.v2.msgpack` ahead of it, which takes fewer bytes. The
 * client reads whichever the server chooses.
 */
export type Transport = (url: string, subprotocol: string, listener: Listener) => Link;

const [PACKED, DENSE] = ["castline.v1.msgpack", "castline.v2.msgpack"];

/** The default transport, which uses the global `WebSocket` of the browser or of Node. */
export const webSocket: Transport = (url, subprotocol, listener) => {
  const socket = new WebSocket(url, subprotocol === PACKED ? [DENSE, PACKED] : subprotocol);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => listener.opened();
  socket.onmessage = ({ data }) => listener.received(typeof data === "string" ? data : new Uint8Array(data));
  socket.onclose = ({ code }) => listener.closed(code);
  // Node 22 fires no close event for a socket that never opened, so the error is reported as an abnormal close.
  socket.onerror = () => socket.readyState !== WebSocket.CLOSING && listener.closed(1006);
  return {
    send: (payload) => socket.readyState === WebSocket.OPEN && socket.send(payload),
    close: (code) => socket.close(code),
  };
};

/** Encodes a message for the server. */
export function encodeAs(encoding: Encoding, message: object): Payload {
  return encoding === "json" ? JSON.stringify(message) : encode(message);
}

/** Decodes a message from the server, in either encoding. The messages of one socket must share an `expander`. */
export function decodeMessage(payload: Payload, expander = new Expander()): ServerMessage {
  return asMap(typeof payload === "string" ? JSON.parse(payload) : expander.decode(payload)) as ServerMessage;
}
