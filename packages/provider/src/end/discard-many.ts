import { throwIfAborted, toCoppiceError } from '@coppice/core';
import type { ByNameOptions, Context, Discarded, LongCallOptions, Removed } from '@coppice/store';
import { discardByName } from './by-name.ts';

export async function discardOneOrMany(
  context: Context,
  targets: string | readonly string[],
  options: ByNameOptions & LongCallOptions,
): Promise<Removed | Discarded> {
  if (!isList(targets)) return discardByName(context, targets, options);
  const result: Discarded = { discarded: [], failed: [], warnings: [] };
  for (const target of new Set(targets)) {
    try {
      throwIfAborted(options.signal);
      result.discarded.push(await discardByName(context, target, options));
    } catch (error) {
      result.failed.push({ target, error: toCoppiceError(error) });
    }
  }
  return result;
}

function isList(targets: string | readonly string[]): targets is readonly string[] {
  return Array.isArray(targets);
}
