// The module's memory: views that follow its growth, text, and the temporary blocks of calls.
import { SkulkError } from "./errors.js";

export type Address = number;

export const ADDRESS_BYTES = 4;

/** The most that the memory can grow to. */
export const MOST_BYTES = 2 ** 31 - 1;

const PAGE_BYTES = 1 << 16;
const SCRATCH_BYTES = 1 << 15;
const ALIGNMENT = 8;

// Up to this length, a loop is quicker than a call of the encoder or the decoder.
const SHORT_TEXT = 32;
const FIRST_NOT_ASCII = 0x80;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function encode(text: string): Uint8Array {
  return encoder.encode(text);
}

function isShortAscii(text: string): boolean {
  if (text.length > SHORT_TEXT) return false;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) >= FIRST_NOT_ASCII) return false;
  return true;
}

/** What memory needs of the module's exports. */
export interface Heap {
  memory: WebAssembly.Memory;
  calloc(count: number, size: number): Address;
  free(block: Address): void;
}

export interface StructClass<T extends Struct> {
  readonly SIZE: number;
  new (memory: Memory, address: Address): T;
}

/** A C struct, seen in place. api.ts has a class for each. */
export interface Struct {
  readonly address: Address;
}

export class Memory {
  // Any call into the module, an allocation included, may replace these two.
  view!: DataView;
  bytes!: Uint8Array;

  readonly #heap: Heap;
  readonly #temporaries: Address[] = [];

  // Temporaries are stacked in this block while they fit, which saves two calls of the module for each.
  readonly #scratch: Address;
  #scratchTop: Address;

  constructor(heap: Heap) {
    this.#heap = heap;
    this.#scratch = this.#scratchTop = this.allocate(SCRATCH_BYTES);
    this.#look();
  }

  #look(): void {
    this.view = new DataView(this.#heap.memory.buffer);
    this.bytes = new Uint8Array(this.#heap.memory.buffer);
  }

  /** The module grows by no more than it needs. Each growth is slow and empties all views, so this adds to it. */
  noteGrowth(): void {
    try {
      this.#heap.memory.grow(Math.ceil(this.#heap.memory.buffer.byteLength / PAGE_BYTES / 4));
    } catch {
      // There is no more to be had, and none of it is needed yet.
    }
    this.#look();
  }

  /** A zeroed block, for the caller to free. */
  allocate(size: number): Address {
    const block = size < MOST_BYTES ? this.#heap.calloc(1, Math.max(size, 1)) : 0;
    if (block === 0) throw new SkulkError("noMemory", "out of memory");
    return block;
  }

  free(block: Address): void {
    this.#heap.free(block);
  }

  // Temporaries. Each of the `new` methods gives a zeroed block, which lasts until a release to an earlier mark.

  mark(): number {
    return this.#temporaries.length;
  }

  /** Hands each block that is the heap's to `free`. The bytes of the others last until the next temporary is made. */
  release(mark: number, free = this.#heap.free): void {
    while (this.#temporaries.length > mark) {
      const block = this.#temporaries.pop() ?? 0;
      if (block >= this.#scratch && block < this.#scratch + SCRATCH_BYTES) this.#scratchTop = block;
      else free(block);
    }
  }

  newBlock(size: number): Address {
    let block = this.#scratchTop;
    const end = block + (Math.floor(size / ALIGNMENT) + 1) * ALIGNMENT;
    if (end <= this.#scratch + SCRATCH_BYTES) {
      for (let word = block; word < end; word += ALIGNMENT) this.view.setFloat64(word, 0);
      this.#scratchTop = end;
    } else {
      block = this.allocate(size);
    }

    this.#temporaries.push(block);
    return block;
  }

  /** Room for a number, a bool or an address that a call gives back. */
  newResult(): Address {
    return this.newBlock(Float64Array.BYTES_PER_ELEMENT);
  }

  newStruct<T extends Struct>(Class: StructClass<T>): T {
    return new Class(this, this.newBlock(Class.SIZE));
  }

  /** An array with a struct for each item. */
  newArray<T extends Struct, Item>(
    Class: StructClass<T>,
    items: ArrayLike<Item>,
    fill: (struct: T, item: Item, index: number) => void,
  ): Address {
    const count = items.length;
    const array = this.newBlock(count * Class.SIZE);
    for (let i = 0; i < count; i++) fill(new Class(this, array + i * Class.SIZE), items[i] as Item, i);
    return array;
  }

  /** A copy, with a zero byte after it. */
  newBytes(bytes: Uint8Array): Address {
    const block = this.newBlock(bytes.length + 1);
    this.bytes.set(bytes, block);
    return block;
  }

  /** NULL for undefined. */
  newText(text: string | undefined): Address {
    if (text === undefined) return 0;
    if (!isShortAscii(text)) return this.newBytes(encode(text));

    const block = this.newBlock(text.length + 1);
    for (let i = 0; i < text.length; i++) this.bytes[block + i] = text.charCodeAt(i);
    return block;
  }

  newTexts(texts: readonly string[]): Address {
    const array = this.newBlock(texts.length * ADDRESS_BYTES);
    texts.forEach((text, i) => this.setAddress(array + i * ADDRESS_BYTES, this.newText(text)));
    return array;
  }

  // Reading and writing.

  /** Also reads a size_t, or an enum. */
  addressAt(place: Address): Address {
    return this.view.getUint32(place, true);
  }

  setAddress(place: Address, address: Address): void {
    this.view.setUint32(place, address, true);
  }

  numberAt(place: Address): number {
    return this.view.getFloat64(place, true);
  }

  booleanAt(place: Address): boolean {
    return this.bytes[place] !== 0;
  }

  /** Reads a `const char *`, which may be NULL. */
  textAt(place: Address): string | undefined {
    const start = this.addressAt(place);
    return start === 0 ? undefined : this.text(start);
  }

  setText(place: Address, text: string | undefined): void {
    this.setAddress(place, this.newText(text));
  }

  text(start: Address, length = this.bytes.indexOf(0, start) - start): string {
    let text = "";
    for (let i = start; i < start + length; i++) {
      const byte = this.view.getUint8(i);
      if (byte >= FIRST_NOT_ASCII || length > SHORT_TEXT)
        return decoder.decode(this.bytes.subarray(start, start + length));
      text += String.fromCharCode(byte);
    }
    return text;
  }

  copy(start: Address, size: number): Uint8Array<ArrayBuffer> {
    return this.bytes.slice(start, start + size);
  }

  /** Reads each struct of an array. */
  list<T extends Struct, Item>(
    Class: StructClass<T>,
    array: Address,
    count: number,
    read: (struct: T) => Item,
  ): Item[] {
    const items: Item[] = [];
    for (let i = 0; i < count; i++) items.push(read(new Class(this, array + i * Class.SIZE)));
    return items;
  }
}
