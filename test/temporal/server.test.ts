import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { startServer } from '../../examples/temporal/server.mjs';
import { freshPath, writeScript } from '../../fixtures/index.ts';
import { findProgram } from '../../fixtures/processes.ts';
import { hasTemporal } from '../../fixtures/temporal.ts';

afterEach(() => vi.unstubAllEnvs());

/** Puts a script in the place of `temporal`, and returns a home for it. */
function wrapTemporal(script: string): string {
  const program = `${freshPath()}/temporal`;
  writeScript(program, script);
  vi.stubEnv('PATH', dirname(program) + delimiter + process.env.PATH);
  return dirname(program);
}

test.skipIf(!hasTemporal)('a development server that dies as it starts is started again', async () => {
  const home = wrapTemporal(`mkdir "$HOME/died" 2> /dev/null && exit 2; exec '${findProgram('temporal')}' "$@"`);

  const server = await startServer(home);
  const count = await server.client.workflow.count().finally(server.stop);

  expect([existsSync(`${home}/died`), count.count]).toEqual([true, 0]);
});

test('one that dies every time is given up', async () => {
  await expect(startServer(wrapTemporal('exit 2'))).rejects.toThrow('did not start in 3 attempts');
});
