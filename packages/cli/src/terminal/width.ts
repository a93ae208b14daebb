import { eastAsianWidth } from 'get-east-asian-width';

const ELLIPSIS = '…';
const ASCII = /^[ -~]*$/;

/** The terminal's width; in a pipe `COLUMNS`, or 80. */
export function screenWidth(): number {
  return Math.max(process.stdout.columns || Number(process.env.COLUMNS) || 80, 20);
}

/** How many columns printable text takes. */
export function widthOf(text: string): number {
  return ASCII.test(text) ? text.length : lettersOf(text).reduce((sum, letter) => sum + letterWidth(letter), 0);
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
  const lines: string[] = [];
  for (const word of text.split(' ').map((whole) => clipMiddle(whole, width))) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function take(letters: readonly string[], width: number): string[] {
  let used = 0;
  return letters.filter((letter) => {
    used += letterWidth(letter);
    return used <= width;
  });
}

function lettersOf(text: string): string[] {
  return ASCII.test(text) ? [...text] : Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

function letterWidth(letter: string): number {
  if (/^[\p{M}\p{Cf}]+$/u.test(letter)) return 0;
  return /\p{Emoji_Presentation}|\uFE0F/u.test(letter) ? 2 : eastAsianWidth(letter.codePointAt(0) ?? 0);
}
