// The reference pages name all that exists, and nothing else.
import { readFileSync } from 'node:fs';
import { CoppiceError } from 'coppice';
import { expect, test } from 'vitest';
import { exitStatusOf } from '../../packages/cli/src/invocation/exit-status.ts';
import { type Export, readApi } from '../compatibility/api.ts';
import { readCommands } from '../compatibility/commands.ts';
import { listSources } from '../compatibility/formats.ts';
import { readSnapshot } from '../compatibility/snapshot.ts';
import { codeIn, readPage, sectionsOf } from './markdown.ts';

const [LIBRARY, ADAPTER] = readPage('docs/api.md').split(/^(?=## coppice\/archon)/m);
const CLI = sectionsOf(readPage('docs/cli.md'));
const ERRORS = sectionsOf(readPage('docs/errors.md'));
const ON_ERRORS_PAGE = ['CoppiceError', 'ErrorCode'];

const sorted = (names: Iterable<string>) => [...new Set(names)].sort();
const rowsWith = (sections, column: string) => sections.flatMap(({ rows }) => rows).filter((row) => column in row);
/** The names in a row's first cell, without a method's parameters. */
const namesOf = (row) => codeIn(Object.values(row)[0]).map((name) => name.replace(/\(.*/, ''));
const exported = (name: string) => readApi().find((found) => found.entry === 'coppice' && found.name === name);

test.each([
  ['coppice', LIBRARY],
  ['coppice/archon', ADAPTER],
])('api.md has every export of %s, with its methods, options and fields', (entry, text) => {
  const exports = readApi().filter((found) => found.entry === entry && !ON_ERRORS_PAGE.includes(found.name));

  expect(readTypes(text)).toEqual(Object.fromEntries(exports.map((found) => [found.name, partsOf(found)])));
});

test('api.md gives the declared type of each field, and the parameters of each method', () => {
  const alternatives = (type: string) =>
    sorted(type.replace(/readonly |Readonly<(.*)>|<ArrayBufferLike>/g, '$1').split(' | '));
  for (const { heading, rows } of sectionsOf(LIBRARY).filter((section) => section.heading.startsWith('`'))) {
    const declared = (name: string) => exported(codeIn(heading)[0]).members.find((found) => found.name === name).type;
    for (const row of rows) {
      const [type] = codeIn(row.type);
      const [, parameters] = /^`\S+?\((.*)\)`$/.exec(Object.values(row)[0]) ?? [];
      for (const name of namesOf(row)) {
        if (type) expect(alternatives(type), `${heading}.${name}`).toEqual(alternatives(declared(name)));
        if (parameters !== undefined) expect(parameters, `${heading}.${name}`).toBe(parametersOf(declared(name)));
      }
    }
  }
});

test('cli.md has every command, and every flag under the commands that take it', async () => {
  const [program, ...commands] = await readCommands();
  const spellings = (text: string) => text.match(/(?<![\w-])--?\w[\w-]*/g) ?? [];
  const documented = rowsWith(CLI, 'does').map(({ command }) => codeIn(command)[0].replace(/ .*/, ''));
  const flags = CLI.flatMap(({ heading, rows }) =>
    rowsWith([{ rows }], 'flag').flatMap((row) =>
      (heading === 'Of every command' ? documented : codeIn(row.of ?? heading)).flatMap((name) =>
        spellings(row.flag).map((flag) => `${name} ${flag}`),
      ),
    ),
  );

  expect(sorted(documented)).toEqual(sorted(commands.map(({ name }) => name)));
  expect(sorted(flags)).toEqual(
    sorted(commands.flatMap((command) => spellings(command.flags.join(' ')).map((flag) => `${command.name} ${flag}`))),
  );
  const common = CLI.find(({ heading }) => heading === 'Of every command');
  expect(sorted(spellings([common.prose, ...common.rows.map(({ flag }) => flag)].join(' ')))).toEqual(
    sorted(spellings(program.flags.join(' '))),
  );
});

test('cli.md has the fields that each command really prints with --json', () => {
  const types = readTypes(LIBRARY);
  const documented = rowsWith(CLI, 'fields').flatMap(({ command, fields }) =>
    codeIn(fields)
      .flatMap((name) => types[name] ?? name)
      .map((field) => `${codeIn(command)[0] ?? 'failure'} .${field}`),
  );

  expect(sorted(documented)).toEqual(sorted(readSnapshot('json').map((line) => /^.*? \.\w+/.exec(line)[0])));
});

test('errors.md has every field of an error, and every code with its exit status', () => {
  const rows = rowsWith(ERRORS, 'code');

  expect(sorted(rowsWith(ERRORS, 'field').flatMap(namesOf))).toEqual(partsOf(exported('CoppiceError')));
  expect(rows.flatMap(namesOf).sort()).toEqual(partsOf(exported('ErrorCode')));
  for (const row of rows.filter(({ status }) => /^\d+$/.test(status))) {
    for (const code of namesOf(row))
      expect(exitStatusOf(new CoppiceError(code, '', { hint: '' })), code).toBe(Number(row.status));
  }
});

test('the guide shows every state of a worktree', () => {
  const [, section] = readPage('docs/guide.md').split('## The states of a worktree');
  const shown = [...section.matchAll(/(?<=--> )\w+|(?<=`)foreign/g)].map(([state]) => state);

  expect(sorted(shown)).toEqual(partsOf(exported('WorktreeState')));
});

test('every error code is thrown somewhere', () => {
  const source = listSources()
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
  const isThrown = (code: string) =>
    new RegExp(`(?:new CoppiceError|wrap)\\(\\s*(?:[^\\n]*\\? '\\w+' : )?'${code}'`).test(source);

  expect(partsOf(exported('ErrorCode')).filter((code) => !isThrown(code))).toEqual([]);
});

/** The members of an object, or the words of a union. */
function partsOf({ members, alternatives }: Export): string[] {
  return sorted([
    ...members.map(({ name }) => name),
    ...alternatives.flatMap((type) => /^'(.*)'$/.exec(type)?.[1] ?? []),
  ]);
}

/** A type has a section of its own, or a row. Another type among its fields, or after "Also has", adds its own. */
function readTypes(text: string): Record<string, string[]> {
  const sections = sectionsOf(text);
  const listed = new Map([
    ...sections
      .filter(({ heading }) => heading.startsWith('`'))
      .map(({ heading, prose, rows }) => [
        codeIn(heading)[0],
        [...codeIn(/Also has .*?\.\s/s.exec(prose)?.[0]), ...rows.flatMap(namesOf)],
      ]),
    ...rowsWith(sections, 'fields').map(({ type, fields }) => [codeIn(type)[0], codeIn(fields)]),
  ]);
  const expand = (name: string) => listed.get(name)?.flatMap(expand) ?? [name];
  return Object.fromEntries([...listed.keys()].map((name) => [name, sorted(expand(name))]));
}

/** From `(a: A, b?: (c: C) => D) => R` to `a, b?`. Of several overloads, the last counts. */
function parametersOf(overloads: string): string {
  const signature = overloads
    .split('; (')
    .at(-1)
    .replace(/^(?=\w+\??:)/, '(');
  const list = signature.slice(signature.indexOf('(') + 1).replace(/\([^()]*\)|\{[^{}]*\}/g, '');
  return (list.match(/\w+\??(?=: )/g) ?? []).join(', ');
}
