import { fileURLToPath } from 'node:url';
import { isPresent } from '@coppice/core';

/** A file that the build puts beside the library. A program that bundles Coppice has none. */
export function findOwnScript(name: string): string | undefined {
  // A CommonJS bundle has no URL.
  const script = import.meta.url && fileURLToPath(new URL(name, import.meta.url));
  return script && isPresent(script) ? script : undefined;
}
