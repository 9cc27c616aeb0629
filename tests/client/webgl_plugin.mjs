// Plays Unity's part for the WebGL plug-in: it joins the room at the first argument, and prints what the plug-in reports.

import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

const [url, plugin] = process.argv.slice(2);
const library = {};
Object.assign(globalThis, {
  HEAPU8: new Uint8Array(1 << 20),
  LibraryManager: { library },
  mergeInto: Object.assign,
  autoAddDeps: () => {},
  UTF8ToString: (text) => text,
});
runInThisContext(readFileSync(plugin, "utf8"));
globalThis.castline = library.$castline;

async function next(socket) {
  for (; ; await new Promise((wake) => setTimeout(wake, 5))) {
    const report = library.CastlineNext(socket);
    if (report !== -1) return report;
  }
}

const socket = library.CastlineOpen(url, "castline.v2.msgpack,castline.v1.msgpack");
console.log(await next(socket));
const join = Buffer.from("\x81\xa4type\xa4join", "latin1");
HEAPU8.set(join, 64);
library.CastlineSend(socket, 64, join.length);
const length = await next(socket);
library.CastlineTake(socket, 128);
console.log(Buffer.from(HEAPU8.subarray(128, 128 + length)).includes("\xa4type\xa7welcome", 0, "latin1"));
library.CastlineClose(socket, 1000);
console.log(library.CastlineNext(socket));
console.log(await next(library.CastlineOpen("no address", "castline.v1.msgpack")));
