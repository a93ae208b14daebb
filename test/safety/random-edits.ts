import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import type { Repo } from '../../fixtures/index.ts';

// Few names, so that edits meet: a file becomes a folder, a staged file is deleted, a link takes a file's place.
const name = fc.constantFrom('a', 'b', 'c d', '-é*\n');
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((parts) => parts.join('/'));
const content = fc.oneof(fc.constantFrom('', 'x\n', 'y\n', 'x\r\ny'), fc.uint8Array({ maxLength: 40 }));
const flags = ['add', 'add -N', 'rm --cached -rf', 'update-index --assume-unchanged', 'update-index --skip-worktree'];
const write = fc.record({ kind: fc.constant('write'), path, content });
const edit = fc.oneof(
  { arbitrary: write, weight: 3 },
  fc.record({ kind: fc.constantFrom('delete', 'chmod'), path }),
  fc.record({ kind: fc.constant('link'), path, to: name }),
  fc.record({ kind: fc.constant('move'), path, to: name }),
  { arbitrary: fc.record({ kind: fc.constant('git'), path, to: fc.constantFrom(...flags) }), weight: 3 },
);
export const firstFiles = fc.array(write, { minLength: 2, maxLength: 6 });
export const edits = fc.array(edit, { maxLength: 12, size: 'max' });

interface Edit {
  kind: string;
  path: string;
  content?: string | Uint8Array;
  to?: string;
}

export function apply(repo: Repo, { kind, path: at, content: text = '', to = '' }: Edit): void {
  const file = repo.file(at);
  const statOf = (place: string) => lstatSync(place, { throwIfNoEntry: false });
  if (kind === 'git') return void repo.tryGit('--literal-pathspecs', ...to.split(' '), '--', at);
  if (!statOf(dirname(file))?.isDirectory()) {
    rmSync(dirname(file), { force: true });
    mkdirSync(dirname(file));
  }
  if (kind === 'chmod') return void (statOf(file)?.isFile() && chmodSync(file, (statOf(file)?.mode ?? 0) ^ 0o111));
  if (kind === 'move') return void (statOf(file) && !statOf(repo.file(to)) && renameSync(file, repo.file(to)));
  if (kind !== 'write' || !statOf(file)?.isFile()) rmSync(file, { recursive: true, force: true });
  if (kind === 'write') writeFileSync(file, text);
  if (kind === 'link') symlinkSync(to, file);
}
