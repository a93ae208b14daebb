import { withWorktree } from 'coppice/temporal/workflow';

export { landBranches } from 'coppice/temporal/workflow';

/** The two shell lines stand for an agent. The second one stalls on the worker that main.mjs is about to kill. */
export async function writePage({ remote, branch, page, stall }) {
  const options = { remote, branch, message: `Write ${page}`, heartbeatTimeout: 5000 };
  return withWorktree(options, async ({ step }) => {
    await step(['sh', '-c', 'echo "drafted on $WORKER" > "$1"', 'sh', page]);
    const review = 'if [ -n "$2" ] && mkdir "$2"; then echo "$WORKER" > "$2/worker"; sleep 600; fi';
    await step(['sh', '-c', `echo "reviewed on $WORKER" >> "$1"; ${review}`, 'sh', page, stall ?? '']);
  });
}
