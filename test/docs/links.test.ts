import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../../fixtures/index.ts';
import { readPage, sectionsOf, withoutBlocks } from './markdown.ts';

const PAGES = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(PROJECT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => posix.join(folder, name)),
);

test.each(PAGES)('every relative link of %s leads to a file and a heading that exist', (page) => {
  const links = [...withoutBlocks(readPage(page)).matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link]) => link);

  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? posix.join(posix.dirname(page), path) : page;
  if (!existsSync(join(PROJECT, target))) return false;
  return !anchor || sectionsOf(readPage(target)).some(({ heading }) => anchorOf(heading) === anchor);
}

/** As GitHub makes it. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
}
