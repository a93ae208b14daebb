import { type Git, readGit } from './run.ts';

export interface RefCommit {
  ref: string;
  commit: string;
  tree: string;
  message: string;
}

/** The refs named by `prefix` or lying below it, each with its commit's message. It takes one process. */
export async function listRefCommits(git: Git, prefix: string): Promise<RefCommit[]> {
  const format = '--format=%(refname) %(objectname) %(tree)%0a%(contents)%00';
  const text = await readGit(git, ['for-each-ref', format, '--', prefix]);
  return Array.from(text.matchAll(/(\S+) (\w+) (\w*)\n([^\0]*)\0/g), (fields) => {
    const [, ref = '', commit = '', tree = '', message = ''] = fields;
    return { ref, commit, tree, message };
  });
}
