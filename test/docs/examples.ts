// Runs the fenced blocks of a page, from top to bottom, in one scratch clone that has a remote and uncommitted work.
//   sh       must succeed
//   console  each `$ ` line must print what follows it, if anything does; `…` stands for any text in a line
//   ts       must type-check against the built declarations, and then succeed
//   yaml     becomes .coppice.yaml, with which a run must succeed
//   mermaid  is a diagram, and is not run
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { BIN, freshPath, inside, PROJECT, type Repo, start, writeScript } from '../../fixtures/index.ts';
import { Origin } from '../../fixtures/remotes.ts';
import { blocksOf, readPage } from './markdown.ts';

export interface ExampleOptions {
  /** Blocks that cannot run in a scratch clone, such as those that install Coppice. */
  skip?: RegExp;
  /** Sets the scene for a block. */
  before?: (code: string, repo: Repo) => unknown;
  /** The shell text of `my-agent`. */
  agent?: string;
}

const FILES = {
  'a.txt': 'a\n',
  '.gitignore': 'node_modules\n.env\n',
  'package.json': '{ "name": "app", "scripts": { "test": "true" } }\n',
  'package-lock.json': '{ "name": "app", "lockfileVersion": 3, "packages": { "": { "name": "app" } } }\n',
};

/** Returns the clone, as the examples left it. */
export async function runExamples(page: string, options: ExampleOptions = {}): Promise<Repo> {
  const blocks = blocksOf(readPage(page)).filter(
    ({ language, code }) => language !== 'mermaid' && !options.skip?.test(code),
  );
  expect(blocks).not.toEqual([]);
  const repo = new Origin(FILES).clone().write({ 'a.txt': 'dirty\n', '.env': 'KEY=1\n' });
  installPrograms(options.agent ?? 'echo fixed >> fix.txt');
  const compiled = await compile(blocks);
  const shell = (code: string) => start('sh', ['-ec', `exec 2>&1\n${code}`], { cwd: repo.path }).done;

  for (const [at, { language, code }] of blocks.entries()) {
    await options.before?.(code, repo);
    if (language === 'sh') {
      expectSuccess(await shell(code), code);
    } else if (language === 'ts') {
      expectSuccess(await start(process.execPath, [join(compiled, `${at}.js`)], { cwd: repo.path }).done, code);
    } else if (language === 'yaml') {
      repo.write({ '.coppice.yaml': code });
      expectSuccess(await shell('coppice run -- my-agent'), code);
    } else {
      expect(language, `No test can run this block:\n${code}`).toBe('console');
      for (const step of code.split(/^\$ /m).slice(1)) {
        const [command, ...output] = step.trimEnd().split('\n');
        const ended = await shell(command);
        if (output.length > 0) expect(ended.stdout.trim(), command).toMatch(patternFor(output.join('\n')));
        if (!/\berror\b/.test(output.join('\n'))) expectSuccess(ended, command);
      }
    }
  }
  return repo;
}

function installPrograms(agent: string): void {
  const bin = dirname(writeScript(freshPath('my-agent'), agent));
  writeScript(join(bin, 'coppice'), `exec '${process.execPath}' '${BIN}' "$@"`);
  // Under `npm test` these would point an example's npm at this project.
  for (const name of Object.keys(process.env)) if (/^npm_/i.test(name)) delete process.env[name];
  const npm = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
  Object.assign(process.env, npm, { PATH: bin + delimiter + process.env.PATH, COLUMNS: '80' });
}

/** Returns the folder that has `<number of the block>.js` for each block of TypeScript. */
async function compile(blocks): Promise<string> {
  const files = blocks.flatMap(({ language, code }, at) => (language === 'ts' ? [[`${at}.ts`, code]] : []));
  const project = inside({ path: freshPath('examples') });
  if (files.length === 0) return project.path;
  project.write({ 'package.json': '{ "type": "module" }', ...Object.fromEntries(files) });
  mkdirSync(project.file('node_modules'));
  symlinkSync(PROJECT, project.file('node_modules/coppice'));
  symlinkSync(join(PROJECT, 'node_modules/@types'), project.file('node_modules/@types'));
  const flags = '--strict --skipLibCheck --target es2022 --lib es2022 --module nodenext --types node'.split(' ');
  const compiler = start(join(PROJECT, 'node_modules/.bin/tsc'), [...flags, ...files.map(([name]) => name)], {
    cwd: project.path,
  });
  expectSuccess(await compiler.done, 'tsc');
  return project.path;
}

function expectSuccess({ status, stdout, stderr }, what: string): void {
  expect(status, `${what}\n${stdout}${stderr}`).toBe(0);
}

/** The output as it is shown, apart from spacing and what differs each time: folders, ids, PIDs and times. */
function patternFor(shown: string): RegExp {
  const varying =
    /…|(?<=^|[\s"])~?\/[^\s":]*\/|\b(?=[a-z]*\d)(?:[a-z\d]{10}|[a-f\d]{7,})\b|(?<=PID |\()\d+|\b\d+(?:\.\d+)?m?s\b/;
  const fixed = shown.trim().split(varying);
  return new RegExp(`^${fixed.map((text) => text.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, '\\s+')).join('.*?')}$`);
}
