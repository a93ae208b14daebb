// What every call of the provider goes through.
import { invalidArgument, withCoppiceErrors } from '@coppice/core';
import { resumingGitsOnAbort } from '@coppice/git';
import type { Context, LongCallOptions } from '@coppice/store';
import { afterKilledLanding } from './land/finish.ts';
import { type Method, takesDryRun, warnOfUnknownOptions } from './method-options.ts';

/** A result that has warnings also gets those about options that the method does not have. */
export function callMethod<Result>(
  context: Context,
  method: Method,
  options: object,
  step: () => Promise<Result>,
): Promise<Result> {
  const warnAndRun = async (): Promise<Result> => {
    const unknown = warnOfUnknownOptions(context, method, options);
    const result = await afterKilledLanding(context, method, options, step);
    (result as { warnings?: string[] } | null | undefined)?.warnings?.push(...unknown);
    return result;
  };
  return call(options, warnAndRun, { hasDryRun: takesDryRun(method) });
}

export function call<Result>(
  options: unknown,
  step: () => Promise<Result>,
  { hasDryRun = false } = {},
): Promise<Result> {
  return withCoppiceErrors(() => {
    checkOptions(options);
    if (!hasDryRun && 'dryRun' in options && options.dryRun)
      throw invalidArgument('This call has no dry run.', 'Leave dryRun out. diff() shows the work on a branch.');
    return resumingGitsOnAbort((options as LongCallOptions).signal, step);
  });
}

/** A path in their place would read as no options at all, and the call would act on the current directory. */
export function checkOptions(options: unknown): asserts options is object {
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return;
  throw invalidArgument('The options must be an object.', "Name each one, as in { repo: '.' }, or leave them out.");
}
