/** A longer line is passed on in pieces, so that output with no newline takes no more memory than this. */
export const LONGEST_LINE = 10_000_000;

/** Returns a function that takes the next text, and gives the lines which that completes, without `\n` or `\r\n`. */
export function splitIntoLines(): (text: string, isLast: boolean) => string[] {
  let unfinished = '';
  return (text, isLast) => {
    const lines: string[] = [];
    for (const [at, part] of text.split('\n').entries()) {
      if (at > 0) lines.push(unfinished.endsWith('\r') ? unfinished.slice(0, -1) : unfinished);
      else if (unfinished.length + part.length > LONGEST_LINE) lines.push(unfinished);
      else {
        unfinished += part;
        continue;
      }
      unfinished = part;
    }
    return isLast && unfinished !== '' ? [...lines, unfinished] : lines;
  };
}
