// Saves, in the clone, the commits of a private directory that are not on the run's branch.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, isPresent, listNames, printable, shellWord } from '@coppice/core';
import {
  branchRef,
  listNewCommits,
  listRefs,
  listRegistrations,
  listTagsMadeSince,
  parseRefList,
  peelToCommits,
  readHeadLog,
  readRef,
  readReflog,
  resolveCommit,
} from '@coppice/git';
import { STASH_REF, saveCommit, saveUnreachable } from '@coppice/store';
import { gitAt } from '../tree/submodule-repositories.ts';
import { listLooseCommits } from './collect.ts';
import { addWarning, type PrivateDirectory, readState } from './layout.ts';
import { withObjectsInClone } from './transfer.ts';

/** What a remote has is not the run's to lose, and the refs of one worktree reach the clone with its registration. */
const NOT_WORK = /^refs\/(stash$|(remotes|prefetch|bisect|rewritten|worktree)\/)/;
const MOST_WARNINGS = 10;

interface Left {
  kind: 'branch' | 'tag' | 'stash' | 'ref';
  name: string;
  oid: string;
}

/** Saves the run's other branches, tags, stashes and refs, and returns warnings that name them. Can be repeated. */
export async function saveOtherRefs(own: PrivateDirectory): Promise<string[]> {
  const { git } = own.clone;
  const stashes = await readReflog(own.git, STASH_REF);
  const left = [
    ...(await findChangedRefs(own)),
    ...stashes.map(({ commit, subject }): Left => ({ kind: 'stash', name: subject, oid: commit })),
  ];
  if (left.length === 0) return [];
  const wanted = { from: own.git, tips: left.map(({ oid }) => oid), known: await listKnown(own) };
  const warnings = await withObjectsInClone(own, wanted, async () => {
    const said: string[] = [];
    for (const one of left) said.push(describeSaved(one, await saveCommit(git, own.record.branch, one.kind, one.oid)));
    return said;
  });
  if (warnings.length <= MOST_WARNINGS) return warnings;
  const names = listNames(left.slice(MOST_WARNINGS).map(({ name }) => name));
  return [
    ...warnings.slice(0, MOST_WARNINGS),
    `Also saved, as \`git for-each-ref refs/coppice/saved\` shows: ${names}.`,
  ];
}

/** Saves what only one of the private directory's registrations reaches, and returns warnings that name it. */
export async function saveLooseCommits(own: PrivateDirectory, gitDir: string): Promise<string[]> {
  const from = gitAt(own.git, gitDir);
  const tips = await listLooseCommits(from, gitDir);
  // HEAD's branch was deleted.
  if (!(await resolveCommit(from, 'HEAD')))
    tips.push(...(await readHeadLog(from, gitDir)).slice(0, 1).map(({ commit }) => commit));
  const refs = await withObjectsInClone(own, { from, tips, known: await listKnown(own) }, () =>
    saveUnreachable(own.clone.git, own.record.branch, 'detached', tips),
  );
  return refs.map((ref) => `The run left commits behind that are on no branch. They are saved as ${ref}.`);
}

/** While the user has the run's branch checked out, it does not take the run's commits. It is about to replace them. */
export async function saveUncollectedTip(own: PrivateDirectory, agreed: string | null): Promise<void> {
  const { clone, record, git } = own;
  const tip = await readRef(git, branchRef(record.branch));
  if (!tip || tip === agreed) return;
  const refs = await withObjectsInClone(own, { from: git, tips: [tip], known: await listKnown(own) }, () =>
    saveUnreachable(clone.git, record.branch, 'branch', [tip]),
  );
  for (const ref of refs) addWarning(own, describeSaved({ kind: 'branch', name: record.branch, oid: tip }, ref));
}

export async function listKnown({ clone, record }: PrivateDirectory): Promise<string[]> {
  return [...(await listRefs(clone.git, [branchRef(record.branch)])).values()];
}

async function findChangedRefs(own: PrivateDirectory): Promise<Left[]> {
  const { clone, record, folder, git } = own;
  const copied = parseRefList(ifPresent(() => readFileSync(join(folder, 'refs'))) ?? Buffer.alloc(0));
  const refs = [...(await listRefs(git, ['refs']))];
  const ownRef = branchRef(record.branch);
  const { tip } = readState(own);
  const differing = refs.filter(
    ([ref, oid]) => oid !== (ref === ownRef ? tip : copied.get(ref)) && !NOT_WORK.test(ref),
  );
  if (differing.length === 0) return [];
  const inClone = await listRefs(clone.git, ['refs']);
  const changed = differing.filter(([ref, oid]) => inClone.get(ref) !== oid);
  const commits = await peelToCommits(
    git,
    changed.map(([, oid]) => oid),
  );

  const pick = (from: Iterable<[string, string]>, isWanted: (ref: string) => boolean): string[] =>
    [...from].flatMap(([ref, oid]) => (isWanted(ref) ? oid : []));
  const users = pick(inClone, (ref) => /^refs\/(heads|remotes|tags)\//.test(ref));
  const fetched = pick(refs, (ref) => ref.startsWith('refs/remotes/') && !ref.endsWith(`/${record.branch}`));
  // The clone's newest commits may be unknown here.
  const both = {
    ...git,
    env: { ...git.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(clone.commonDir, 'objects')) },
  };
  const notInClone = await listNewCommits(both, commits.values(), users);
  const notFetched = await listNewCommits(git, commits.values(), fetched);
  const mayBeFetched = await judgeTags(own);
  return changed.flatMap(([ref, oid]): Left[] => {
    const commit = commits.get(oid) ?? '';
    const [, space, name = ref] = /^refs\/(heads|tags)\/(.*)$/s.exec(ref) ?? [];
    // A tag is worth keeping for its name and message too, unless it came with a fetch.
    if (space === 'tags') return notFetched.has(commit) || !mayBeFetched(ref) ? [{ kind: 'tag', name, oid }] : [];
    return notInClone.has(commit) ? [{ kind: space ? 'branch' : 'ref', name, oid }] : [];
  });
}

/** Git does not note where a tag came from. But a fetch leaves a file, and an annotated tag has a date. */
async function judgeTags({ git, record, gitDir, commonDir }: PrivateDirectory): Promise<(ref: string) => boolean> {
  const gitDirs = [gitDir, ...listRegistrations(commonDir).map((one) => one.gitDir)];
  if (!gitDirs.some((one) => isPresent(join(one, 'FETCH_HEAD')))) return () => false;
  const recent = record.createdAt ? await listTagsMadeSince(git, Date.parse(record.createdAt)) : new Set();
  return (ref) => !recent.has(ref);
}

function describeSaved({ kind, name }: Left, ref: string): string {
  const word = printable(shellWord(name));
  const [what, command] = {
    branch: [`commits on its own branch ${word}`, `git branch NAME ${ref}`],
    tag: [`the tag ${word}`, `git tag ${word} ${ref}`],
    stash: [`a stash, "${printable(name)}"`, `git stash apply ${ref}`],
    ref: [`commits on ${word}`, `git branch NAME ${ref}`],
  }[kind];
  return `In its sandbox the run left ${what}. Get that back with \`${command}\`.`;
}
