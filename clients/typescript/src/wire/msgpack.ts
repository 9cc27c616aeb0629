/**
 * The subset of MessagePack that the protocol uses, so that the package needs no dependency.
 *
 * Every value starts with a tag byte, which gives its type. A small integer, or the size of a short string, list or
 * map, is part of the tag itself.
 */

const decoder = new TextDecoder();
const encoder = new TextEncoder();

/** Decodes one value. Throws a `RangeError` for a type that the protocol does not use, such as binary data. */
export function decode(bytes: Uint8Array): unknown {
  return new Reader(bytes).value();
}

/** Reads values, and plain numbers, one after another. It throws a `RangeError` if the bytes run out. */
export class Reader {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get isDone(): boolean {
    return this.#position >= this.#bytes.length;
  }

  /** Reads a number of `size` bytes that has no tag, with its most significant byte first. */
  unsigned(size: number): number {
    let value = 0;
    for (let index = 0; index < size; index++) value = value * 256 + this.#view.getUint8(this.#position++);
    return value;
  }

  value(): unknown {
    const tag = this.unsigned(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return this.#map(tag - 0x80);
    if (tag < 0xa0) return this.#list(tag - 0x90);
    if (tag < 0xc0) return this.#text(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag === 0xca) return this.#view.getFloat32(this.#advance(4));
    if (tag === 0xcb) return this.#view.getFloat64(this.#advance(8));
    if (tag >= 0xcc && tag <= 0xcf) return this.unsigned(1 << (tag - 0xcc));
    if (tag === 0xd0) return this.#view.getInt8(this.#advance(1));
    if (tag === 0xd1) return this.#view.getInt16(this.#advance(2));
    if (tag === 0xd2) return this.#view.getInt32(this.#advance(4));
    if (tag === 0xd3) return Number(this.#view.getBigInt64(this.#advance(8)));
    if (tag >= 0xd9 && tag <= 0xdb) return this.#text(this.unsigned(1 << (tag - 0xd9)));
    if (tag === 0xdc || tag === 0xdd) return this.#list(this.unsigned(2 << (tag - 0xdc)));
    if (tag === 0xde || tag === 0xdf) return this.#map(this.unsigned(2 << (tag - 0xde)));
    throw new RangeError(`the MessagePack type 0x${tag.toString(16)} is not part of the protocol`);
  }

  /** Moves past `size` bytes, and returns the position at which they start. */
  #advance(size: number): number {
    this.#position += size;
    return this.#position - size;
  }

  #text(size: number): string {
    return decoder.decode(this.#bytes.subarray(this.#advance(size), this.#position));
  }

  #list(size: number): unknown[] {
    return Array.from({ length: size }, () => this.value());
  }

  #map(size: number): object {
    // Object.fromEntries is used because assigning to a key named __proto__ would change the object's prototype.
    return Object.fromEntries(Array.from({ length: size }, () => [this.value(), this.value()]));
  }
}

/**
 * Encodes a value that JSON could hold, leaving out undefined fields. Throws a `TypeError` for a function, a symbol or
 * a bigint.
 */
export function encode(value: unknown): Uint8Array<ArrayBuffer> {
  const bytes: number[] = [];
  const writeInt32 = (tag: number, number: number) => {
    bytes.push(tag, number >>> 24, (number >>> 16) & 255, (number >>> 8) & 255, number & 255);
  };
  // A size below `shortSizes` fits in the tag. Any other size is written in 32 bits, since commands are small and the
  // 8-bit and 16-bit forms would save little.
  const writeHeader = (size: number, shortTag: number, shortSizes: number, longTag: number) => {
    if (size < shortSizes) bytes.push(shortTag + size);
    else writeInt32(longTag, size);
  };

  function writeNumber(number: number): void {
    if (Number.isInteger(number) && number >= -32 && number < 128) bytes.push(number & 255);
    else if (number === (number | 0)) writeInt32(0xd2, number);
    else {
      const view = new DataView(new ArrayBuffer(8));
      view.setFloat64(0, number);
      bytes.push(0xcb, ...new Uint8Array(view.buffer));
    }
  }

  function write(item: unknown): void {
    if (item === null || item === undefined) bytes.push(0xc0);
    else if (typeof item === "boolean") bytes.push(item ? 0xc3 : 0xc2);
    else if (typeof item === "number") writeNumber(item);
    else if (typeof item === "string") {
      const utf8 = encoder.encode(item);
      writeHeader(utf8.length, 0xa0, 32, 0xdb);
      for (const byte of utf8) bytes.push(byte);
    } else if (Array.isArray(item)) {
      writeHeader(item.length, 0x90, 16, 0xdd);
      item.forEach(write);
    } else if (typeof item === "object") {
      const entries = Object.entries(item).filter(([, field]) => field !== undefined);
      writeHeader(entries.length, 0x80, 16, 0xdf);
      entries.flat().forEach(write);
    } else throw new TypeError(`a ${typeof item} cannot be sent; keep to what JSON holds`);
  }

  write(value);
  return Uint8Array.from(bytes);
}
