import { printable } from '@coppice/core';
import { type Line, type Span, type Style, textOf } from './style.ts';
import { clipEnd, clipMiddle, screenWidth, widthOf, wrap } from './width.ts';

interface Cell {
  text: string;
  style: Style | undefined;
}

const GAP = '  ';
const NARROWEST = 12;

/**
 * Aligns the columns within the screen's width. The first row is the header. If the last column does not fit, each
 * of its cells goes below its row; if the others still do not, the widest are shortened.
 * `clipLast` cuts the last column short in place of moving it, as long as a useful part is left.
 */
export function formatTable(rows: readonly (readonly Span[])[], { clipLast = false } = {}): Line[] {
  const screen = screenWidth();
  const cells = rows.map((row, at) => row.map((span) => toCell(span, at === 0 ? 'bold' : undefined)));
  const widths = (cells[0] ?? []).map((_header, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column]?.text ?? '')), 0),
  );
  const last = widths.pop() ?? 0;
  const room = screen - total(widths) - GAP.length;
  if (last <= room || (clipLast && room >= NARROWEST)) {
    const clip = (cell: Cell, column: number): Cell =>
      column === widths.length ? { ...cell, text: clipEnd(cell.text, room) } : cell;
    return cells.map((row) => formatRow(row.map(clip), widths));
  }

  shrink(widths, screen);
  const indented = screen - GAP.length;
  return cells.flatMap((row, at) => {
    const { text = '', style = 'dim' } = (at > 0 && row[widths.length]) || {};
    const below = text === '' ? [] : clipLast ? [clipEnd(text, indented)] : wrap(text, indented);
    return [formatRow(row.slice(0, widths.length), widths), ...below.map((part) => [GAP, { text: part, style }])];
  });
}

function toCell(span: Span, style: Style | undefined): Cell {
  return { text: printable(textOf(span)), style: typeof span === 'string' ? style : span.style };
}

function total(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
}

function shrink(widths: number[], screen: number): void {
  while (total(widths) > screen && Math.max(...widths) > 1) {
    const widest = Math.max(...widths);
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
}

function formatRow(row: readonly Cell[], widths: readonly number[]): Span[] {
  const end = row.findLastIndex(({ text }) => text !== '');
  return row.slice(0, end + 1).flatMap(({ text: whole, style }, column) => {
    const width = widths[column] ?? Number.POSITIVE_INFINITY;
    const text = clipMiddle(whole, width);
    return [{ text, style }, column === end ? '' : ' '.repeat(width - widthOf(text)) + GAP];
  });
}
