import { delimiter, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { bash, promptFor } from '../../../fixtures/claude.ts';
import { freshPath, PROJECT, writeScript } from '../../../fixtures/index.ts';
import { runExamples } from '../../../test/docs/examples.ts';

test("the recipes of agents.md deliver each agent's work", async () => {
  const programs = dirname(freshPath());
  writeScript(
    `${programs}/claude`,
    `exec node '${PROJECT}/fixtures/agents/claude.mjs' "$1" "$2" -p '${promptFor([bash('touch claude.txt')])}'`,
  );
  for (const name of ['codex', 'gemini']) writeScript(`${programs}/${name}`, `touch ${name}.txt`);
  process.env.PATH = `${programs}${delimiter}${process.env.PATH}`;
  const script = "import { writeFileSync } from 'node:fs'; writeFileSync('sandcastle.txt', '');";

  const repo = await runExamples('docs/agents.md', {
    before: (code, clone) => code.includes('.sandcastle') && clone.write({ '.sandcastle/main.mjs': script }),
  });

  expect(repo.changed('main~', 'main')).toEqual(['claude.txt']);
  for (const name of ['codex', 'gemini', 'sandcastle'])
    expect(repo.changed(`fix/${name}~`, `fix/${name}`)).toEqual([`${name}.txt`]);
});
