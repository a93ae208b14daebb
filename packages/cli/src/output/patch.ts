import { count, decodeBytes, printable } from '@coppice/core';
import type { Diff, FileDiff } from '@coppice/provider';
import { type Line, renderLine, type Style } from '../terminal/style.ts';
import { clipMiddle, screenWidth, widthOf } from '../terminal/width.ts';

const IN_HUNK: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };
const SHORTEST_BAR = 10;

/** A patch for people: tabs stay, other control characters are spelt out, and binary content is left out. */
export function formatPatch(patch: Buffer, color: boolean): string {
  const keepTabs = (text: string): string => text.split('\t').map(printable).join('\t');
  let part: 'header' | 'hunk' | 'binary' = 'header';
  let output = '';
  for (const line of decodeBytes(patch).split('\n').slice(0, -1)) {
    if (line.startsWith('diff --git ')) part = 'header';
    if (part === 'binary') continue;
    if (line.startsWith('@@')) part = 'hunk';
    if (line === 'GIT binary patch') part = 'binary';
    const text = part === 'binary' ? 'Binary file, not shown' : line;
    const style = part === 'hunk' ? IN_HUNK[line.charAt(0)] : 'bold';
    output += `${renderLine([{ text, style }], color, keepTabs)}\n`;
  }
  return output;
}

/** As `git diff --stat` has it. */
export function formatStat({ files, insertions, deletions }: Diff): Line[] {
  const rows = files.map((file) => ({ ...file, name: nameOf(file), lines: file.insertions + file.deletions }));
  const most = rows.reduce((max, { lines }) => Math.max(max, lines), 1);
  const digits = Math.max(String(most).length, files.some(({ binary }) => binary) ? 'Bin'.length : 0);
  const room = screenWidth() - digits - '  |  '.length;
  const longest = rows.reduce((max, { name }) => Math.max(max, widthOf(name)), 0);
  const nameWidth = Math.min(longest, room - Math.min(most, SHORTEST_BAR));
  // Each of the two bars may be rounded up.
  const scale = most <= room - nameWidth ? 1 : (room - nameWidth - 2) / most;
  const lines = rows.map((row): Line => {
    const name = clipMiddle(row.name, nameWidth);
    const size = String(row.binary ? 'Bin' : row.lines).padStart(digits);
    return [
      ` ${name}${' '.repeat(nameWidth - widthOf(name))} | ${size}${row.lines > 0 ? ' ' : ''}`,
      { text: '+'.repeat(Math.ceil(row.insertions * scale)), style: 'green' },
      { text: '-'.repeat(Math.ceil(row.deletions * scale)), style: 'red' },
    ];
  });
  const totals = [`${count(insertions, 'insertion')}(+)`, `${count(deletions, 'deletion')}(-)`];
  return [...lines, ` ${count(files.length, 'file')} changed, ${totals.join(', ')}`];
}

function nameOf({ path, oldPath }: FileDiff): string {
  return printable(oldPath === null ? path : `${oldPath} => ${path}`);
}
