// Refuses a push of the user's uncommitted work from inside a sandbox. A pre-push hook would not do: `--no-verify` skips
// it, and `core.hooksPath` replaces it. But every push starts `git pack-objects` from GIT_EXEC_PATH and tells it what to
// send. So the run gets a folder of links to git's programs, in which `git` is a script that looks at that first.
import { mkdirSync, readlinkSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deleteTree, ifPresent, isPresent, listFolder, shellWord } from '@coppice/core';
import { readExecPath } from '@coppice/git';
import { BASELINE_TRAILER, type WorktreeRecord } from '@coppice/store';
import type { PrivateDirectory } from './layout.ts';

/** A link to git itself, beside the script that stands in for it. */
const REAL_GIT = 'coppice-real-git';

export function programsFolder({ folder }: Pick<PrivateDirectory, 'folder'>): string {
  return join(folder, 'programs');
}

/** Where git's programs really are. Undefined if the folder is not whole, or git has been moved since. */
export function findRealPrograms(own: PrivateDirectory): string | undefined {
  const git = ifPresent(() => readlinkSync(join(programsFolder(own), REAL_GIT)));
  return git && isPresent(git) && isPresent(join(programsFolder(own), 'git')) ? dirname(git) : undefined;
}

export async function installPrograms(own: PrivateDirectory, record: WorktreeRecord): Promise<void> {
  const [from, to] = [await readExecPath(own.clone.git), programsFolder(own)];
  deleteTree(to);
  mkdirSync(to);
  for (const name of listFolder(from)) symlinkSync(join(from, name), join(to, name === 'git' ? REAL_GIT : name));
  writeFileSync(join(to, 'git.new'), guardScript(join(from, 'git'), own.clone.commonDir, record), { mode: 0o755 });
  renameSync(join(to, 'git.new'), join(to, 'git'));
}

function guardScript(git: string, commonDir: string, { baseline, mayPushBaseline }: WorktreeRecord): string {
  const start = `#!/bin/sh\ngit=${shellWord(git)}\n`;
  if (mayPushBaseline) return `${start}exec "$git" "$@"\n`;
  return `${start}baseline=${shellWord(baseline ?? '')}
case "$*" in pack-objects*--revs*--stdout*) ;; *) exec "$git" "$@" ;; esac
# A clone of this repository and a bundle are packed in the same way.
tr '\\0' '\\n' </proc/$PPID/cmdline | grep -qxE '(.*/)?(git-)?(push|send-pack)' || exec "$git" "$@"
# Only this clone and its submodules have baselines.
case $("$git" rev-parse --path-format=absolute --git-common-dir)/ in ${shellWord(commonDir)}/*) ;; *) exec "$git" "$@" ;; esac

revisions=$(cat)
outgoing() { printf '%s\\n' "$revisions" | "$git" rev-list --stdin "$@"; }
refuse() {
  echo "coppice: this push is refused, because it would publish the user's uncommitted work ($1)." >&2
  echo "coppice: Push commits that do not build on it, or ask the user to start the run with --push-baseline." >&2
  exit 1
}

found=$(outgoing -1 --abbrev-commit --basic-regexp --grep='^${BASELINE_TRAILER}: [0-9a-z]*$')
[ -z "$found" ] || refuse "the baseline commit $found"

# Rewording or squashing the baseline takes its trailer away and leaves its files.
if [ -n "$baseline" ] && "$git" cat-file -e "$baseline" 2>/dev/null; then
  blobs='--objects --no-object-names --missing=allow-any --filter=object:type=blob --filter-provided-objects'
  empty=$("$git" hash-object --stdin </dev/null)
  found=$({ "$git" rev-list $blobs "$baseline^!"; outgoing $blobs; } | sort | uniq -d | grep -v "$empty" | head -n 1)
  [ -z "$found" ] || refuse "the file $("$git" ls-tree -r "$baseline" | grep "$found" | head -n 1 | cut -f 2)"
fi
printf '%s\\n' "$revisions" | "$git" "$@"
`;
}
