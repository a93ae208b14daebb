import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CoppiceError, hasCode, isPresent, printable, removeFile } from '@coppice/core';
import { type Context, type Initialized, openSource, type RepoOptions } from '@coppice/store';
import { detect } from './detect.ts';
import { chooseSettings, formatSettings } from './settings.ts';

/** Writes the checkout's `.coppice.yaml`, unless it has settings already. */
export async function initialize(context: Context, { repo }: RepoOptions): Promise<Initialized> {
  const { top, git, gitDir } = await openSource(context, repo);
  if (!top) {
    const hint = 'Start in a checkout, or name one with --cwd.';
    throw new CoppiceError('NOT_A_REPOSITORY', `${gitDir} is a git directory, and has no files to look at.`, {
      hint,
      path: gitDir,
    });
  }
  const detected = await detect(git);
  const settings = chooseSettings(detected);
  const content = formatSettings(settings);
  const path = join(top, '.coppice.yaml');
  const misnamed = join(top, '.coppice.yml');
  const isMisnamed = isPresent(misnamed) && !isPresent(path);
  const written = !isMisnamed && writeNewFile(path, content);
  const { warnings } = detected;
  if (isMisnamed)
    warnings.push(
      `${printable(misnamed)} is there, so nothing was written. Rename it to .coppice.yaml, which is the name that is read.`,
    );
  else if (!written) warnings.push(`${printable(path)} is there already, and was left as it is.`);
  const projects = detected.projects.map(({ folder, tool }) => ({ folder, tool }));
  return { path, written, content, settings, projects, warnings };
}

/** False if anything has that name. */
function writeNewFile(path: string, content: string): boolean {
  try {
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    // The file is this call's own, and half of it would keep the next call from writing.
    if (hasCode(error, 'ENOSPC', 'EDQUOT')) removeFile(path);
    throw error;
  }
}
