// Compares edits by their lines, whatever their order.

export interface Edit {
  before: Buffer;
  after: Buffer;
}

interface Lines {
  added: string[];
  removed: string[];
}

/** A line, with its pairs of neighbouring characters. */
interface Version {
  text: string;
  pairs: Set<string>;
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

/** How much text an edit adds, or else removes, and how much of that another edit has. */
export interface Share {
  size: number;
  kept: number;
}

/** A line of `other` stands for one line of `edit`: the same, or a like one. Binary content has no size. */
export function measureKept(edit: Edit, other: Edit): Share {
  if (edit.after.includes(0) || edit.before.includes(0)) return { size: 0, kept: 0 };
  const [own, theirs] = [compareLines(edit), compareLines(other)];
  const [added, removed] = [withText(own.added), withText(own.removed)];
  if (added.length === 0) {
    const gone = new Set(withText(theirs.removed));
    return { size: sizeOf(removed), kept: sizeOf(removed.filter((line) => gone.has(line))) };
  }
  const gained = new Set(withText(theirs.added));
  const kept: string[] = [];
  const missing: string[] = [];
  for (const line of added) (gained.delete(line) ? kept : missing).push(line);
  const unused = [...gained].slice(0, MOST_GAINED).map(toVersion);
  const replaced = missing.length > 0 ? removed.slice(0, MOST_GAINED).map(toVersion) : [];
  for (const line of missing.slice(0, MOST_ADDED).map(toVersion)) {
    const old = replaced.filter((one) => isLike(one, line));
    const at = unused.findIndex((one) => isLike(line, one) && hasWhatIsNew(line, old, one));
    if (at < 0) continue;
    unused.splice(at, 1);
    kept.push(line.text);
  }
  return { size: sizeOf(added), kept: sizeOf(kept) };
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

function sizeOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}

/** Whether `edited` goes on from `line`, or has most of it. */
function isLike({ text, pairs }: Version, edited: Version): boolean {
  if (edited.text.startsWith(text)) return true;
  const shared = [...pairs].filter((pair) => edited.pairs.has(pair)).length;
  return shared > 0 && 2 * shared >= LEAST_LIKENESS * (pairs.size + edited.pairs.size);
}

/** Any two changes to one long line are alike. What counts is the part that `line` has and its `old` versions lack. */
function hasWhatIsNew(line: Version, old: readonly Version[], edited: Version): boolean {
  const fresh = [...line.pairs].filter((pair) => !old.some(({ pairs }) => pairs.has(pair)));
  return fresh.length > 0 && fresh.filter((pair) => edited.pairs.has(pair)).length * 2 >= fresh.length;
}

function toVersion(text: string): Version {
  return { text, pairs: new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2))) };
}
