import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../fixtures/index.ts';

export interface Section {
  heading: string;
  /** The text that is in no table. */
  prose: string;
  /** The rows of its tables, each by the names of the columns, in their order. */
  rows: Record<string, string>[];
}

const FENCED = /^```(\w*)\n([\s\S]*?)^```$/gm;

/** `page` starts at the top of the project. */
export function readPage(page: string): string {
  return readFileSync(join(PROJECT, page), 'utf8');
}

export function blocksOf(text: string): { language: string; code: string }[] {
  return [...text.matchAll(FENCED)].map(([, language, code]) => ({ language, code }));
}

export function withoutBlocks(text: string): string {
  return text.replace(FENCED, '');
}

export function sectionsOf(text: string): Section[] {
  return withoutBlocks(text)
    .split(/^#+ /m)
    .slice(1)
    .map((section) => ({
      heading: section.slice(0, section.indexOf('\n')),
      prose: section.replace(/^\|.*/gm, ''),
      rows: (section.match(/(?:^\|.*\n)+/gm) ?? []).flatMap(rowsOf),
    }));
}

/** What stands in backticks. */
export function codeIn(text = ''): string[] {
  return [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
}

function rowsOf(table: string): Record<string, string>[] {
  const [columns, , ...rows] = table
    .trim()
    .split('\n')
    .map((line) => line.split(/(?<!\\)\|/).slice(1, -1))
    .map((cells) => cells.map((cell) => cell.trim().replaceAll('\\|', '|')));
  return rows.map((cells) => Object.fromEntries(columns.map((column, at) => [column, cells[at]])));
}
