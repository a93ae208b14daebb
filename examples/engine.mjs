// A small workflow engine: runs several tasks side by side, each in a worktree of its own.
// Usage: node examples/engine.mjs [REPOSITORY]
import { CoppiceError, WorktreeProvider } from 'coppice';

const repo = process.argv[2] ?? '.';
const provider = new WorktreeProvider();

const TASKS = [
  { branch: 'task/changelog', file: 'CHANGELOG.draft.md', brief: 'Start a changelog.' },
  { branch: 'task/faq', file: 'FAQ.draft.md', brief: 'Answer the first question.' },
  { branch: 'task/review', file: '', brief: 'Read the code and change nothing.' },
];

// Stands in for a coding agent: it reads its brief and, if it is given a file, writes to that.
const AGENT = `
  const fs = require('node:fs');
  const brief = fs.readFileSync(process.env.COPPICE_WORKTREE + '/.agent_context/brief.md', 'utf8');
  if (process.argv[1]) fs.appendFileSync(process.argv[1], 'Done: ' + brief + '\\n');`;

const reports = await Promise.all(TASKS.map((task) => runTask(task).catch(describeFailure)));
for (const [at, report] of reports.entries()) console.log(`${TASKS[at].branch}: ${report}`);

async function runTask({ branch, file, brief }) {
  const worktree = await provider.create({ repo, branch, command: brief });
  try {
    await worktree.writeSidecar('.agent_context/brief.md', brief);
    const { exitCode } = await worktree.exec(process.execPath, ['-e', AGENT, file], { reject: false });
    if (exitCode !== 0) worktree.abort(`the agent exited with status ${exitCode}`);

    const outcome = await worktree.finalize();
    for (const warning of [...worktree.warnings, ...outcome.warnings]) console.error(`${branch}: ${warning}`);
    return outcome.branch ? `delivered ${outcome.files.map(({ path }) => path).join(', ')}` : 'nothing to deliver';
  } finally {
    // Keeps the worktree if something threw. TypeScript and Node 24 can say `await using worktree` instead.
    await worktree.release();
  }
}

function describeFailure(error) {
  if (!(error instanceof CoppiceError)) throw error;
  process.exitCode = 1;
  return `${error.message} ${error.hint}`;
}
