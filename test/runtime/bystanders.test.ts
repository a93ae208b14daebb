// On a terminal a run shares its process group with others, and none of those is the run's to end.
import { expect, test } from 'vitest';
import { Barrier, findProgram, freshPath, isAlive, makeRepo, openTerminal, writeScript } from '../../fixtures/index.ts';
import { COPPICE } from '../../fixtures/runtime.ts';

test.skipIf(!findProgram('tmux'))('what the rest of a pipeline starts during a run outlives it', async () => {
  const barriers = Array.from({ length: 4 }, () => new Barrier());
  const [command, child, cleared, orphan] = barriers.map(({ script }) => writeScript(freshPath('program'), script));
  const reader = `read line; ('${orphan}' &); env -i PATH="$PATH" '${cleared}' & '${child}'`;
  const script = `set -m; ${COPPICE} run -- sh -c "echo go; '${command}'" | { ${reader} </dev/null; }`;
  const terminal = openTerminal(makeRepo(), ['sh', writeScript(freshPath('pipeline'), script)]);
  const [, ...pids] = (await Promise.all(barriers.map((barrier) => barrier.reached()))).flat();

  barriers[0].open();
  await terminal.shows(/changed nothing/);
  expect(pids.map(isAlive)).toEqual([true, true, true]);
});
