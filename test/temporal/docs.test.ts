import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../../examples/temporal/server.mjs';
import { freshPath, inside, onCleanup, PROJECT, start, testHome, writeScript } from '../../fixtures/index.ts';
import { Origin } from '../../fixtures/remotes.ts';
import { hasTemporal } from '../../fixtures/temporal.ts';
import { readApi } from '../compatibility/api.ts';
import { blocksOf, readPage } from '../docs/markdown.ts';

const PAGE = readPage('docs/temporal.md');

test('temporal.md names every function, option and field', () => {
  const exports = readApi().filter(({ entry }) => entry.startsWith('coppice/temporal'));
  const names = exports.flatMap(({ name, members }) => (/^[a-z]/.test(name) ? name : members.map((one) => one.name)));
  const code = PAGE.replace(/```.*?```/gs, '')
    .match(/`[^`]+`/g)
    .join(' ');

  expect(names).toContain('maxMoves');
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(code))).toEqual([]);
});

test.skipIf(!hasTemporal)('the three files of temporal.md type-check, and land a fix', async () => {
  const files = Object.fromEntries(blocksOf(PAGE).map(({ code }) => [/\w+\.ts/.exec(code)[0], code]));
  const project = inside({ path: freshPath('app') });
  project.write({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(project.file('node_modules'));
  symlinkSync(PROJECT, project.file('node_modules/coppice'));
  for (const scope of ['node_modules/@types', 'node_modules/@temporalio'])
    symlinkSync(join(PROJECT, scope), project.file(scope));
  const flags = '--strict --skipLibCheck --target es2022 --module nodenext --types node'.split(' ');
  const compiler = start(join(PROJECT, 'node_modules/.bin/tsc'), [...flags, ...Object.keys(files)], {
    cwd: project.path,
  });
  expect(await compiler.done).toMatchObject({ status: 0, stdout: '' });
  const origin = new Origin();
  const server = await startServer(testHome().home);
  onCleanup(server.stop);
  const bin = dirname(writeScript(freshPath('my-agent'), 'echo "$1" >> done.txt'));
  writeScript(join(bin, 'npm'), 'false');
  const env = { TEMPORAL_ADDRESS: server.address, PATH: bin + delimiter + process.env.PATH };

  const worker = start(process.execPath, [project.file('worker.js')], { cwd: origin.clone().path, env });
  const client = start(process.execPath, [project.file('client.js')], { env });

  expect(await Promise.race([client.done, worker.done])).toMatchObject({ status: 0, stderr: '' });
  expect(origin.bare.show('main', 'done.txt')).toBe('Fix the login\nMend the tests\n');
});
