import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';

/** True under `npm run snapshots`. */
export const RECORDING = import.meta.env.MODE === 'record';

export function readSnapshot(name: string): string[] {
  return existsSync(fileOf(name)) ? readFileSync(fileOf(name), 'utf8').split('\n').filter(Boolean) : [];
}

/** A snapshot is a set of lines, one for each promise. Recording adds lines and never takes one away. */
export function expectSnapshot(name: string, lines: string[]): void {
  const today = new Set(lines);
  if (RECORDING) writeFileSync(fileOf(name), `${[...new Set([...readSnapshot(name), ...today])].sort().join('\n')}\n`);
  const promised = readSnapshot(name);

  const broken = promised.filter((line) => !today.has(line));
  expect(broken, `Programs rely on these lines of ${name}.txt, which were removed, renamed or changed`).toEqual([]);
  const added = [...today].filter((line) => !promised.includes(line));
  expect(added, 'These are new. To keep them for good, record them with `npm run snapshots`').toEqual([]);
}

function fileOf(name: string): URL {
  return new URL(`snapshots/${name}.txt`, import.meta.url);
}
