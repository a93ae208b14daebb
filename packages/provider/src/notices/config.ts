// A config's values may be secrets, so only keys are named. The way back reads the old values from a copy of the file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listNames, printable, withTemporaryFolder } from '@coppice/core';
import { readConfigEntries } from '@coppice/git';
import type { Run, SharedChange, SharedFile } from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import type { Notice } from './notice.ts';
import { saveSharedFile, word } from './way-back.ts';

type Values = Map<string, string[]>;

/** Git, Git LFS and Coppice's adapter write these for their own bookkeeping. */
const BOOKKEEPING =
  /^(core\.repositoryformatversion|extensions\.worktreeconfig|lfs\.(repositoryformatversion|.*\.(access|locksverify)))$/;
/** For more keys than this, the way back is the whole file. */
const MOST_COMMANDS = 4;

/** Undefined if git cannot read one of the two. */
export async function compareConfigs(
  run: Run,
  place: Pick<SharedFile, 'kind' | 'name' | 'path'>,
  old: SharedFile | undefined,
  current: SharedFile | undefined,
): Promise<Notice[] | undefined> {
  const [before, now] = [await readValues(run, old), await readValues(run, current)];
  if (!before || !now) return undefined;
  const keys = [...new Set([...before.keys(), ...now.keys()])].filter(
    (key) => before.get(key)?.join('\0') !== now.get(key)?.join('\0') && !isRoutine(run, key, before, now),
  );
  if (keys.length === 0) return [];

  const file = `--file ${word(place.path)}`;
  const isWhole =
    keys.length > MOST_COMMANDS || keys.some((key) => (before.get(key)?.length ?? 0) > 1 || hasPassword(key));
  const copy = old && (isWhole || keys.some((key) => before.has(key))) ? saveSharedFile(run, old) : undefined;
  const undo = (key: string): string =>
    copy && before.has(key)
      ? `git config ${file} --replace-all ${word(key)} "$(git config --file ${word(copy)} ${typeOf(before, key)}${word(key)})"`
      : `git config ${file} --unset-all ${word(key)}`;
  const whole = copy ? `cp ${word(copy)} ${word(place.path)}` : `rm ${word(place.path)}`;
  const subject =
    place.kind === 'submodule'
      ? `The config of the submodule ${printable(place.name)}`
      : "The clone's git config, which all worktrees share,";
  const warning =
    `${subject} changed during the run: ${listNames(keys.map(withoutPassword))}. ` +
    `If you did not mean that, \`${isWhole ? whole : keys.map(undo).join('; ')}\` undoes it.`;
  const changes = new Map(keys.map((key) => toChange(place, key)).map((change) => [change.kind + change.name, change]));
  return [{ changes: [...changes.values()], warnings: [warning] }];
}

/** Outside the clone, whose own config may be the one that git cannot read. */
async function readValues({ clone }: Run, file: SharedFile | undefined): Promise<Values | undefined> {
  if (file?.content === null) return undefined;
  return withTemporaryFolder(async (cwd) => {
    writeFileSync(join(cwd, 'config'), Buffer.from(file?.content ?? '', 'base64'));
    const reading = readConfigEntries({ ...clone.git, cwd, gitDir: undefined }, ['--file', 'config']);
    const entries = await reading.catch(ifGitFails(undefined));
    const values: Values = new Map();
    for (const [key, value] of entries ?? []) values.set(key, [...(values.get(key) ?? []), value]);
    return entries && values;
  });
}

/** A branch's settings come and go with the branch, and `git push -u` sets those of the run's own. */
function isRoutine({ branch }: Run, key: string, before: Values, now: Values): boolean {
  const [, name, setting = ''] = /^branch\.(.*)\.([^.]*)$/s.exec(key) ?? [];
  if (name === undefined) return BOOKKEEPING.test(key);
  const isTracking = /^(remote|merge|(vscode|gh|github)-.*)$/.test(setting);
  const isGone = ![...now.keys()].some((other) => other.startsWith(`branch.${name}.`));
  return name === branch || (isTracking && (!before.has(key) || isGone));
}

function toChange({ kind, name }: Pick<SharedFile, 'kind' | 'name'>, key: string): SharedChange {
  const submodule = kind === 'submodule' ? name : /^submodule\.(.+)\.[^.]*$/s.exec(key)?.[1];
  return submodule === undefined
    ? { kind: 'config', name: withoutPassword(key) }
    : { kind: 'submodule', name: submodule };
}

/** Git prints nothing for a key that stands alone, which means true. */
function typeOf(values: Values, key: string): string {
  return values.get(key)?.[0] === 'true' ? '--bool ' : '';
}

/** A key such as `url.https://TOKEN@host/.insteadOf` holds a secret itself. */
function withoutPassword(key: string): string {
  return key.replace(/:\/\/[^/]*@/, '://***@');
}

function hasPassword(key: string): boolean {
  return withoutPassword(key) !== key;
}
