// The libraries take about 15 ms to load, so commands import what uses this file only when they print with it.
import widthOf from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';

export { widthOf };

const ELLIPSIS = '…';

/** The terminal's width; in a pipe `COLUMNS`, or 80. */
export function screenWidth(): number {
  return Math.max(process.stdout.columns || Number(process.env.COLUMNS) || 80, 20);
}

export function clipEnd(text: string, width: number): string {
  return widthOf(text) <= width ? text : take(lettersOf(text), width - 1).join('') + ELLIPSIS;
}

/** For names and paths, which differ most at their ends. */
export function clipMiddle(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const letters = lettersOf(text);
  const start = take(letters, Math.floor((width - 1) / 2)).join('');
  const end = take(letters.toReversed(), width - 1 - widthOf(start));
  return start + ELLIPSIS + end.reverse().join('');
}

/** Breaks at spaces. A word that is too long by itself is clipped. */
export function wrap(text: string, width: number): string[] {
  const clipped = text.replace(/[^ ]+/g, (word) => clipMiddle(word, width));
  // The library normalizes Unicode, and a path that is shown whole must stay as it is.
  return widthOf(clipped) <= width ? [clipped] : wrapAnsi(clipped, width).split('\n');
}

function take(letters: readonly string[], width: number): string[] {
  let used = 0;
  return letters.filter((letter) => {
    used += widthOf(letter);
    return used <= width;
  });
}

function lettersOf(text: string): string[] {
  // A segmenter is slow to make, and ASCII needs none.
  return /^[ -~]*$/.test(text) ? [...text] : Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}
