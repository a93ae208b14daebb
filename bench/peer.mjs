// Usage: peer ENTRY REPOSITORY BRANCH. Prints how many milliseconds Sandcastle's createWorktree takes, without its import.
import { pathToFileURL } from 'node:url';

const [entry, cwd, branch] = process.argv.slice(2);
const { createWorktree } = await import(pathToFileURL(entry));
const start = performance.now();
const worktree = await createWorktree({ cwd, branchStrategy: { type: 'branch', branch } });
const milliseconds = performance.now() - start;
await worktree.close();
console.log(milliseconds);
