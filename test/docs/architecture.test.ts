import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROJECT } from '../../fixtures/index.ts';
import { codeIn, readPage, sectionsOf } from './markdown.ts';

const section = (name: string) => sectionsOf(readPage('docs/architecture.md')).find(({ heading }) => heading === name);

test('the map names every package and folder, from the highest layer down', () => {
  const lowestFirst = Object.entries(JSON.parse(readPage('layers.json'))).flatMap(([name, folders]) =>
    folders.map((folder) => (folder === '.' ? name : `${name}/${folder}`)),
  );

  expect(section('Map').rows.flatMap((row) => codeIn(row['package or folder']))).toEqual(lowestFirst.reverse());
});

test('each function that the page points to is in the folder that it names', () => {
  const places = [...section('Where things happen').prose.matchAll(/`(\w+)`\s+in\s+`(\w+)(\/\w+)?`/g)];

  expect(places).not.toEqual([]);
  for (const [place, name, owner, folder = ''] of places) {
    const path = `packages/${owner}/src${folder}`;
    const files = readdirSync(`${PROJECT}/${path}`).filter((file) => file.endsWith('.ts'));
    const declaration = new RegExp(`function ${name}\\b`);
    expect(
      files.some((file) => declaration.test(readPage(`${path}/${file}`))),
      place,
    ).toBe(true);
  }
});
