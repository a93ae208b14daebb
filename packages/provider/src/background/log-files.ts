// A log is a series of numbered files. When one is full the next is begun, and the one before it is deleted. No file is
// renamed or shortened, so a reader needs no lock.
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreCodes, listFolder, removeFile } from '@coppice/core';

const PART_BYTES = 8 * 1024 * 1024;
export const MOST_BYTES = 2 * PART_BYTES;

export class LogWriter {
  readonly #folder: string;
  #part = 0;
  #size = 0;
  #descriptor: number;

  constructor(folder: string) {
    this.#folder = folder;
    this.#descriptor = openSync(partFile(folder, 0), 'wx', 0o600);
  }

  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; ) {
      if (this.#size === PART_BYTES) this.beginNextPart();
      const written = writeSync(this.#descriptor, bytes, at, Math.min(bytes.length - at, PART_BYTES - this.#size));
      at += written;
      this.#size += written;
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  beginNextPart(): void {
    removeFile(partFile(this.#folder, this.#part - 1));
    const next = openSync(partFile(this.#folder, this.#part + 1), 'wx', 0o600);
    this.close();
    this.#descriptor = next;
    this.#part++;
    this.#size = 0;
  }
}

export class LogReader {
  /** Whether a part was deleted before it could be read. */
  hasSkipped = false;
  readonly #folder: string;
  #part = -1;
  #position = 0;
  #descriptor: number | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Empty once all that is written so far has been read. */
  read(): Buffer {
    if (this.#isAtEndOfPart() && !this.#openNextPart()) return Buffer.of();
    const buffer = Buffer.allocUnsafe(65_536);
    const length = readSync(this.#descriptor as number, buffer);
    this.#position += length;
    return buffer.subarray(0, length);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }

  /** A part ends before it is full only if someone has deleted the log. */
  #isAtEndOfPart(): boolean {
    if (this.#descriptor === undefined || this.#position === PART_BYTES) return true;
    const { nlink, size } = fstatSync(this.#descriptor);
    return nlink === 0 && size === this.#position;
  }

  #openNextPart(): boolean {
    const parts = listFolder(this.#folder).map((name) => Number(/^output-(\d+)\.log$/.exec(name)?.[1]));
    const part = Math.min(...parts.filter((number) => number > this.#part));
    if (!Number.isFinite(part)) return false;
    const descriptor = ignoreCodes(['ENOENT'], () => openSync(partFile(this.#folder, part), 'r'));
    this.hasSkipped ||= descriptor === undefined || part > this.#part + 1;
    this.#part = part;
    if (descriptor === undefined) return this.#openNextPart();
    this.close();
    this.#descriptor = descriptor;
    this.#position = 0;
    return true;
  }
}

function partFile(folder: string, part: number): string {
  return join(folder, `output-${part}.log`);
}
