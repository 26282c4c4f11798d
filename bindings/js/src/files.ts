// Where levels, scenes and scripts are read from: what the host gives, or else the disk in Node.
import * as check from "./check.js";
import { invalid } from "./errors.js";
import { encode } from "./memory.js";

export type FileContents = string | Uint8Array | ArrayBuffer;

/** Files by their paths, or a function that gives a file, and undefined if there is none. */
export type Files = Record<string, FileContents> | ((path: string) => FileContents | undefined);

/** @internal */
export interface FileSource {
  read(path: string): Uint8Array | undefined;
  /** A number that changes when the file does, or 0 if there is no telling. */
  stamp(path: string): bigint;
}

interface Disk {
  readFileSync(path: string | URL): Uint8Array<ArrayBuffer>;
  statSync(path: string, options: { bigint: true }): { ctimeNs: bigint; size: bigint; isFile(): boolean };
}

/** @internal Node's `fs`. An import of it would trouble bundlers. */
export function findDisk(): Disk | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?: (name: string) => Disk } };
  return process?.getBuiltinModule?.("node:fs");
}

function diskSource(disk: Disk): FileSource {
  function stamp(path: string): bigint {
    try {
      const file = disk.statSync(path, { bigint: true });
      return file.isFile() ? file.ctimeNs + file.size : 0n;
    } catch {
      return 0n;
    }
  }
  return { stamp, read: (path) => (stamp(path) === 0n ? undefined : disk.readFileSync(path)) };
}

/** Turns "scenes/../zombie.lua" into "zombie.lua". */
function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** @internal */
export function bytesOf(contents: unknown, what: string): Uint8Array {
  if (typeof contents === "string") return encode(contents);
  if (contents instanceof Promise) throw invalid(`${what} is a promise; await it first`);
  return check.isBytes(contents)
    ? check.bytes(contents, what)
    : check.refuse(what, contents, "a string or bytes");
}

function finderOf(files: unknown): (path: string) => unknown {
  if (typeof files === "function") return check.callback(files, '"files"');

  const byPath = check.object(files, '"files"');
  return (path) => Object.entries(byPath).find(([key]) => normalise(key) === path)?.[1];
}

/** @internal */
export function sourceOf(files: unknown): FileSource {
  const disk = findDisk();
  if (files == null && disk) return diskSource(disk);

  const find = finderOf(files ?? {});
  return { read: (path) => check.optional(bytesOf, find(normalise(path)), path), stamp: () => 0n };
}

/** @internal The files of a source, as seen from one of its folders. */
export function sourceWithin(source: FileSource, folder: string): FileSource {
  const locate = (path: string) => (path.startsWith("/") ? path : folder + path);
  return { read: (path) => source.read(locate(path)), stamp: (path) => source.stamp(locate(path)) };
}
