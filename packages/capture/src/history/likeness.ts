// Compares edits by their lines, whatever their order.

export interface Edit {
  before: Buffer;
  after: Buffer;
}

interface Lines {
  added: string[];
  removed: string[];
}

/** These bound the comparisons of lines that are not equal. */
const MOST_ADDED = 50;
const MOST_GAINED = 1000;
/** The share of their pairs of characters that two versions of one line have in common. */
const LEAST_LIKENESS = 0.6;

/** One edit is held against many candidates. */
const known = new WeakMap<Buffer, { before: Buffer; lines: Lines }>();

/** False if `candidate` cannot be the result of a merge with the edit. */
export function mayContain(edit: Edit, candidate: Buffer): boolean {
  const { added, removed } = compareLines(edit);
  if (added.length > 0) return added.slice(0, MOST_ADDED).every((line) => candidate.includes(line, 0, 'latin1'));
  return removed.length === 0 || countShared(removed, compareLines({ ...edit, after: candidate }).removed) > 0;
}

/** Whether `other` adds at least half of what `edit` adds, in the same or like lines; or else removes half of what it removes. */
export function isMostlyKept(edit: Edit, other: Edit): boolean {
  if (edit.after.includes(0)) return false;
  const [own, theirs] = [compareLines(edit), compareLines(other)];
  const added = withText(own.added).slice(0, MOST_ADDED);
  if (added.length === 0)
    return own.removed.length > 0 && countShared(own.removed, theirs.removed) * 2 >= own.removed.length;
  const gained = withText(theirs.added);
  const exact = new Set(gained);
  const kept = added.filter((line) => exact.has(line) || gained.slice(0, MOST_GAINED).some((one) => isLike(line, one)));
  return kept.join('').length * 2 >= added.join('').length;
}

function compareLines({ before, after }: Edit): Lines {
  const earlier = known.get(after);
  if (earlier?.before === before) return earlier.lines;
  const counts = new Map<string, number>();
  for (const line of after.toString('latin1').split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of before.toString('latin1').split('\n')) counts.set(line, (counts.get(line) ?? 0) - 1);
  const lines: Lines = { added: [], removed: [] };
  for (const [line, count] of counts) if (count !== 0) lines[count > 0 ? 'added' : 'removed'].push(line);
  known.set(after, { before, lines });
  return lines;
}

function countShared(lines: readonly string[], others: readonly string[]): number {
  const present = new Set(others);
  return lines.filter((line) => present.has(line)).length;
}

function withText(lines: readonly string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Whether `edited` goes on from `line`, or has most of it. */
function isLike(line: string, edited: string): boolean {
  if (edited.startsWith(line)) return true;
  const [one, other] = [pairsOf(line), pairsOf(edited)];
  return one.length > 0 && 2 * countShared(one, other) >= LEAST_LIKENESS * (one.length + other.length);
}

function pairsOf(line: string): string[] {
  return [...new Set(Array.from({ length: line.length - 1 }, (_, at) => line.slice(at, at + 2)))];
}
