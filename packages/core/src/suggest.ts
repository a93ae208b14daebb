import leven from 'leven';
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

/** A sentence, with a space before it, that names the known word nearest to a misspelt one. Empty if none is near. */
export function didYouMean(word: string, known: readonly string[]): string {
  const [nearest] = known
    .map((name) => ({ name, distance: measureDistance(normalize(word), normalize(name)) }))
    .filter(({ distance }) => distance <= Math.min(3, Math.ceil(word.length / 3)))
    .sort((one, other) => one.distance - other.distance);
  return nearest ? ` Did you mean "${nearest.name}"?` : '';
}

function normalize(word: string): string {
  return word.slice(0, 100).toLowerCase().replace(/[-_ ]/g, '');
}

/** The same letters in another order count as one mistake. */
function measureDistance(from: string, to: string): number {
  const sorted = (word: string): string => word.split('').sort().join('');
  return from !== to && sorted(from) === sorted(to) ? 1 : leven(from, to);
}
