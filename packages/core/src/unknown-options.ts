import { didYouMean } from './suggest.ts';
import { printable } from './text.ts';

/** Every key of an options type, so that the compiler notices one that is missing. */
export type OptionNames<Options> = Record<keyof Options, 0>;

/** A warning for each option that a method does not have. `advise` may know a better way out than a likely spelling. */
export function describeUnknownOptions(
  method: string,
  options: object,
  known: object,
  advise: (key: string) => string | undefined = () => undefined,
): string[] {
  return Object.entries(options)
    .filter(([key, value]) => !Object.hasOwn(known, key) && value !== undefined)
    .map(([key]) => {
      const advice = advise(key);
      const wayOut = advice ? ` ${advice}` : didYouMean(key, Object.keys(known));
      return `"${printable(key)}" is not an option of ${method}(), and was ignored.${wayOut}`;
    });
}
