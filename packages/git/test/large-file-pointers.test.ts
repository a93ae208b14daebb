import { renameSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { silentLogger } from '@coppice/core';
import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { readLargeFilePointers, scrubEnvironment } from '../src/index.ts';

const pointer = (size) => `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize ${size}\n`;

test('a partial clone without its remote gives the pointers that it has, and only those asked for', async () => {
  const repo = makeRepo({ here: pointer(1), unasked: pointer(2), 'outside/absent': pointer(3) });
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '-q', '--filter=blob:none', '--sparse', pathToFileURL(repo.path).href, 'partial');
  const objects = ['HEAD', 'HEAD:', 'HEAD:outside/absent', 'HEAD:here'].map((name) => repo.git('rev-parse', name));
  renameSync(repo.file('.git'), repo.file('gone'));
  const git = { cwd: repo.file('partial'), env: scrubEnvironment(process.env), logger: silentLogger };

  expect((await readLargeFilePointers(git, objects)).map(({ size }) => size)).toEqual([1]);
});
