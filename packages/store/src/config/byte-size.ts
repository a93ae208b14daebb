import type { ByteSize } from '../types/settings.ts';

// Without flags, because the JSON Schema carries it too.
export const BYTE_SIZE: RegExp = /^(\d+(?:\.\d+)?) ?(?:([kKmMgGtT])([iI]?))?[bB]?$/;

/** For a size that the schema has passed. `MB` counts in thousands and `MiB` in 1024s. */
export function toBytes(size: ByteSize): number {
  if (typeof size === 'number') return size;
  const [, amount, prefix, binary] = BYTE_SIZE.exec(size) ?? [];
  const power = prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.floor(Number(amount) * (binary ? 1024 : 1000) ** power);
}
