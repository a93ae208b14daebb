import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, start } from '../fixtures/processes.ts';
import { inside } from '../fixtures/repo.ts';
import { freshPath } from '../fixtures/test-home.ts';

const SOUND = {
  'layers.json': JSON.stringify({ low: ['.'], high: ['first', 'second', '.'] }),
  'packages/low/package.json': JSON.stringify({ exports: { '.': './src/index.ts' } }),
  'packages/low/src/index.ts': '',
  'packages/high/package.json': JSON.stringify({ exports: { '.': './src/index.ts' } }),
  'packages/high/src/first/a.ts': "import { x } from '@coppice/low';",
  'packages/high/src/second/b.ts': "import { a } from '../first/a.ts';",
  'packages/high/src/index.ts': "export * from './second/b.ts';",
};

function checkLayers(files = {}) {
  const project = inside({ path: freshPath() }).write({ ...SOUND, ...files });
  return start(process.execPath, [join(PROJECT, 'scripts/check-layers.mjs'), project.path]).done;
}

test('the check of layers passes imports that point down', async () => {
  expect(await checkLayers()).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['an import of a higher folder', 'high/src/first/a.ts', "import { b } from '../second/b.ts';", 'higher folder'],
  ['an import of a type', 'high/src/first/a.ts', "import type {\n  B,\n} from '../second/b.ts';", 'higher folder'],
  ['a dynamic import', 'high/src/first/a.ts', "await import('../index.ts');", 'higher folder'],
  ['an import of a higher package', 'low/src/index.ts', "export * from '@coppice/high';", 'not a lower package'],
  ['an undeclared entry', 'high/src/index.ts', "import { x } from '@coppice/low/inner';", 'not a declared entry'],
  ['a path into another package', 'high/src/index.ts', "import '../../low/src/index.ts';", 'outside its package'],
  [
    'a `./*` export',
    'low/package.json',
    '{ "exports": { ".": "./src/index.ts", "./*": "./src/*.ts" } }',
    'exports ./*',
  ],
  ['a folder that has no layer', 'high/src/third/c.ts', '', 'layers.json lacks'],
  ['a package that has no layer', 'other/package.json', '{}', 'not in layers.json'],
])('the check of layers fails on %s', async (_what, file, content, message) => {
  const { status, stderr } = await checkLayers({ [`packages/${file}`]: content });

  expect([status, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
  expect(stderr).toContain(`packages/${file.split('/')[0]}`);
});
