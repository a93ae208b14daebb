// Works out from the user's steps what their checkout must hold, and compares. Runs' lines are left out here, since a
// landing adds those; check-landings.mjs accounts for them.
import { join, relative } from 'node:path';
import { git, grep, isRunToken, listFiles, read, tryGit } from './shared.mjs';

const UNTOUCHED = ['config', 'logs/refs/stash', 'info/exclude'];

/** `files`, `index` and `head` are lists of `path:line`. */
export function readCheckout(repo) {
  const linesOf = (file) => (read(file) ?? '').split('\n').filter(Boolean);
  return {
    branch: git(repo, ['branch', '--show-current']),
    files: listFiles(repo).flatMap((file) => linesOf(file).map((line) => `${relative(repo, file)}:${line}`)),
    index: grep(repo, ['--cached']),
    head: grep(repo, ['HEAD']).map((line) => line.slice('HEAD:'.length)),
    settings: [
      tryGit(repo, ['rev-parse', 'refs/stash']),
      ...UNTOUCHED.map((name) => read(join(repo, '.git', name))),
    ].join(),
  };
}

/** The user's lines by where they are: committed on each branch, staged, or only in the files. */
export function replaySteps([begin, ...steps]) {
  const without = (lines, others) => lines.filter((line) => !others.includes(line));
  const state = {
    branch: begin.branch,
    committed: { main: begin.head, side: begin.head },
    staged: without(begin.index, begin.head),
    unstaged: without(begin.files, begin.index),
  };
  for (const { step, file, token, branch } of steps) {
    if (step === 'edit') state.unstaged.push(`${file}:${token}`);
    if (step === 'stage') {
      const added = state.unstaged.filter((line) => file === '.' || line.startsWith(`${file}:`));
      state.staged.push(...added);
      state.unstaged = without(state.unstaged, added);
    }
    if (step === 'commit')
      state.committed[state.branch] = [...state.committed[state.branch], ...state.staged.splice(0)];
    if (step === 'switch') {
      state.committed[branch] ??= state.committed[state.branch];
      state.branch = branch;
    }
  }
  return state;
}

export function findUserChanges(repo, steps) {
  const { branch, committed, staged, unstaged } = replaySteps(steps);
  const head = committed[branch];
  const wanted = { head, index: [...head, ...staged], files: [...head, ...staged, ...unstaged] };
  const now = readCheckout(repo);
  const changes = Object.entries(wanted).flatMap(([place, lines]) => {
    const counts = new Map();
    for (const line of now[place]) counts.set(line, (counts.get(line) ?? 0) + 1);
    for (const line of lines) counts.set(line, (counts.get(line) ?? 0) - 1);
    return [...counts]
      .filter(([line, surplus]) => surplus !== 0 && !isRunToken(line))
      .map(([line, surplus]) => `the user's ${place} ${surplus < 0 ? 'lost' : 'gained'} ${line}`);
  });
  if (now.branch !== branch) changes.push(`the user's checkout left ${branch}`);
  if (now.settings !== steps[0].settings) changes.push("the user's stash, config or excludes changed");
  return changes;
}

export function findLostCommits(repo, steps) {
  const commits = steps.filter(({ step }) => step === 'commit');
  return [...new Set(commits.map(({ branch }) => branch))].flatMap((name) => {
    const history = tryGit(repo, ['rev-list', `refs/heads/${name}`]) ?? '';
    return commits
      .filter(({ branch, commit }) => branch === name && !history.includes(commit))
      .map(({ commit }) => `the user's commit ${commit} is not on ${name}`);
  });
}
