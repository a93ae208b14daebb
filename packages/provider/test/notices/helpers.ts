import { execFileSync } from 'node:child_process';

/** Types the first command that a warning gives, from a folder that is no checkout unless one is named. */
export function typeCommand(warning: string, cwd = '/'): void {
  execFileSync('sh', ['-ec', /`(.+?)`/.exec(warning)[1]], { cwd, stdio: 'pipe' });
}
