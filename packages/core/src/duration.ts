import { invalidArgument } from './failures.ts';

export const DAY_MS = 86_400_000;
/** About 25 days. Node would fire a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };
const A_CENTURY = 100 * 365 * DAY_MS;

/** Reads seconds, or text such as `90s`, `24h` and `7d`, as milliseconds. `name` is the option, for the error. */
export function parseDuration(value: number | string, name: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|[smhdw])?$/.exec(String(value)) ?? [];
  const milliseconds = typeof value === 'number' ? value * 1000 : Number(amount) * (UNITS[unit] ?? Number.NaN);
  if (milliseconds >= 0) return Math.min(milliseconds, A_CENTURY);
  throw invalidArgument(
    `${name} must be a duration, not ${JSON.stringify(String(value))}.`,
    'Give a number of seconds, or a number with a unit: 30s, 10m, 24h, 7d.',
  );
}

/** The time since `since` in its largest whole unit: 42s, 5m, 3h, 12d. */
export function formatAge(since: string, now: number = Date.now()): string {
  const elapsed = Math.max(0, now - Date.parse(since));
  const unit = ['d', 'h', 'm'].find((name) => elapsed >= (UNITS[name] ?? 0)) ?? 's';
  return `${Math.floor(elapsed / (UNITS[unit] ?? 1))}${unit}`;
}
