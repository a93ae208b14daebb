// These run against a real Archon when ARCHON_BIN is set.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { archonRuns, useArchon, workflow } from '../../../../fixtures/archon.ts';
import { coppice, coppiceJson } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

beforeEach(useArchon);

const RUN = ['archon', 'workflow', 'run', 'show', '--branch', 'fix'];

const SHOW =
  'printenv | grep -E "^(PORT|DB_PORT|API_PORT|COPPICE_PORT_BASE|TMPDIR|ODD|OWN|SECRET|DATABASE_URL)=" > seen';

function cloneWith(settings, steps = [SHOW]) {
  const files = {
    '.gitignore': '.env*',
    '.coppice.yaml': JSON.stringify({ copyFiles: ['.env*', '.archon/.env'], ...settings }),
  };
  return new Origin({ ...files, ...workflow('show', steps) }).clone();
}

const seenIn = (repo) =>
  Object.fromEntries(
    repo
      .show('fix', 'seen')
      .trim()
      .split('\n')
      .map((line) => line.split(/=(.*)/)),
  );

test("a run's variables outlast the .env files that name them, after a pause too, and those do all else as ever", async () => {
  const odd = `it's "#1" $$HOME \\n`;
  const repo = cloneWith({ ports: ['PORT', 'DB_PORT', 'API_PORT'], env: { ODD: odd } }, ['approval', SHOW]).write({
    '.env': 'PORT=3000\r\nSECRET=file\r\nODD=\r\n',
    '.env.local': 'export TMPDIR=/nowhere',
    '.archon/.env': 'DB_PORT=5432\nOWN=kept',
  });
  mkdirSync(process.env.ARCHON_HOME);
  writeFileSync(join(process.env.ARCHON_HOME, '.env'), 'API_PORT=3090');
  process.env.SECRET = 'shell';
  await coppice(repo, ...RUN);

  await coppice(repo, 'archon', 'workflow', 'approve', archonRuns(repo)[0].id);

  const seen = seenIn(repo);
  const base = Number(seen.COPPICE_PORT_BASE);
  expect(seen).toEqual({
    ...Object.fromEntries(['PORT', 'DB_PORT', 'API_PORT'].map((name, at) => [name, String(base + at)])),
    COPPICE_PORT_BASE: String(base),
    TMPDIR: expect.stringContaining(process.env.COPPICE_RUNTIME_DIR),
    ODD: odd.replace('$$', () => '$'),
    OWN: 'kept',
  });
  expect(repo.git('diff', '--name-only', 'main', 'fix').trim()).toBe('seen');
});

test("a warning names each variable that cannot reach the workflow, and the run's database is never Archon's", async () => {
  const repo = cloneWith({ env: { DATABASE_URL: 'postgres://127.0.0.1:1/app', ODD: "'`" } }).write({ '.env': 'ODD=' });

  const { status, json } = await coppiceJson(repo, ...RUN);

  expect(status).toBe(0);
  expect(json.warnings).toEqual([expect.stringContaining('DATABASE_URL'), expect.stringContaining('ODD')]);
  expect(seenIn(repo)).not.toHaveProperty('DATABASE_URL');
});
