import { expect, test } from 'vitest';
import { readApi } from './api.ts';
import { readCommands } from './commands.ts';
import { collectDocuments } from './documents.ts';
import { expectSnapshot } from './snapshot.ts';

test('the library keeps every export, member and type', async () => {
  const lines = readApi().flatMap(({ entry, name, construct, members, alternatives }) => [
    `${entry} ${name}`,
    ...(construct ? [`${entry} ${name}: ${construct}`] : []),
    ...members.map((member) => `${entry} ${name}.${member.name}${member.optional ? '?' : ''}: ${member.type}`),
    ...alternatives.map((alternative) => `${entry} ${name} = ${alternative}`),
  ]);
  for (const [entry, module] of [
    ['coppice', await import('coppice')],
    ['coppice/archon', await import('coppice/archon')],
  ]) {
    lines.push(...Object.keys(module).map((name) => `${entry} ${name} is a ${typeof module[name]} at run time`));
  }

  expectSnapshot('api', lines);
});

test('the command line keeps every command, operand and flag', async () => {
  const lines = (await readCommands()).flatMap(({ name, operands, flags }) => {
    const command = `coppice ${name}`.trim();
    return [[command, ...operands].join(' '), ...flags.map((flag) => `${command} ${flag}`)];
  });

  expectSnapshot('cli', lines);
});

test('--json keeps every field and its type, for each command and for a failure', async () => {
  const documents = await collectDocuments();

  const shown = documents.map(({ label }) => label);
  expect((await readCommands()).filter(({ name }) => name && !shown.includes(name))).toEqual([]);
  expectSnapshot(
    'json',
    documents.flatMap(({ label, json }) => shapeOf(json, `${label} `)),
  );
});

/** A line for each field, and one for its type unless it is null: `list .worktrees[].holder.pid: number`. */
function shapeOf(value: unknown, path: string): string[] {
  if (value === null) return [];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  // Whether there are warnings, say, may depend on the machine.
  if (Array.isArray(value))
    return [`${path}: array`, ...value.flatMap((item) => (typeof item === 'object' ? shapeOf(item, `${path}[]`) : []))];
  return Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...shapeOf(inner, `${path}.${key}`)]);
}
