// Judges a run by the remote, read with plain git, and by Temporal's histories. It uses nothing of Coppice's.
//
// Each time that a step's command runs, it makes up a line of its own, appends it to steps.log and prints it. A step is
// acknowledged if the workflow's result has its line.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const NO_COMMIT = /^0+$/;

/** Returns the faults, and counts that show what the run went through. */
export async function check({ client, remotePath, tasks }) {
  const git = (...args) => execFileSync('git', args, { cwd: remotePath, encoding: 'utf8', stdio: 'pipe' }).trim();
  const linesAt = (commit) =>
    git('ls-tree', '--name-only', commit, 'steps.log') ? git('show', `${commit}:steps.log`).split('\n') : [];
  const faults = [];
  const counts = { acknowledged: 0, moves: 0, dropped: 0, pushedUnanswered: 0 };
  const acknowledged = new Map();
  const updates = readFileSync(join(remotePath, 'accepted'), 'utf8')
    .match(/.+/g)
    .map((line) => line.split(' '));

  for (const { workflowId, branch, steps } of tasks) {
    const fault = (text) => faults.push(`${branch}: ${text}`);
    const { result, failure, activities } = readHistory(await client.workflow.getHandle(workflowId).fetchHistory());
    if (!result) {
      fault(`its workflow did not complete: ${failure}`);
      continue;
    }
    const lines = result.value.map(({ stdout }) => stdout.trim());
    acknowledged.set(branch, lines);
    counts.acknowledged += lines.length;
    counts.moves += activities.filter(({ type }) => type === 'coppiceHold').length - 1;
    if (lines.length !== steps.length) fault(`${lines.length} of ${steps.length} steps were acknowledged`);
    checkHistory(activities, lines, counts, fault);

    const ref = `refs/heads/${branch}`;
    const tip = git('for-each-ref', '--format=%(objectname)', ref);
    if (tip !== result.commit) fault(`the branch is at ${tip || 'nothing'}, and not at ${result.commit}`);
    if (updates.filter(([, , name]) => name === ref).length !== 1) fault('the branch did not move exactly once');
    if (!tip) continue;
    if (linesAt(tip).join() !== lines.join()) fault(`the branch has [${linesAt(tip)}], and not [${lines}]`);
    const files = [...lines.map((line) => `${line.replaceAll(/[ /]/g, '-')}.txt`), 'steps.log'].sort();
    const changed = git('diff', '--name-only', `main...${tip}`).split('\n').sort();
    if (changed.join() !== files.join()) fault(`the branch changes [${changed}], and not [${files}]`);
  }

  // Not only the end counts: at no time may any ref have taken a step that was not acknowledged, or lost one.
  const most = new Map();
  for (const [, commit, ref] of updates.filter(([, to]) => !NO_COMMIT.test(to))) {
    const lines = linesAt(commit);
    const [branch] = lines[0]?.split(' ') ?? [];
    if (!acknowledged.has(branch)) continue;
    const stray = lines.find((line, at) => line !== acknowledged.get(branch)[at]);
    if (stray) faults.push(`${branch}: ${ref} took "${stray}" from a fenced worker`);
    else if (lines.length < (most.get(branch) ?? 0)) faults.push(`${branch}: ${ref} went back to step ${lines.length}`);
    most.set(branch, Math.max(lines.length, most.get(branch) ?? 0));
  }
  for (const ref of git('for-each-ref', '--format=%(refname)', 'refs/coppice').match(/.+/g) ?? []) {
    if (linesAt(ref).length > 0) faults.push(`${ref} still has work`);
  }
  return { faults, counts };
}

/** No command may be sent again once its checkpoint was answered, or to another worker than the one that has the run. */
function checkHistory(activities, lines, counts, fault) {
  const finished = new Set();
  let queue;
  let last;
  for (const activity of activities) {
    if (activity.type === 'coppiceOpen') queue = activity.queue;
    if (activity.type === 'coppiceStep') {
      last = activity;
      const command = JSON.stringify(activity.input[1]);
      if (finished.has(command)) fault(`a finished step was run again: ${command}`);
      if (activity.queue !== queue) fault('a step went to a worker that did not have the run');
      if (!lines.includes(activity.result?.stdout.trim())) counts.dropped++;
    }
    if (activity.type !== 'coppiceCheckpoint') continue;
    const line = last.result.stdout.trim();
    if (activity.isCompleted) finished.add(JSON.stringify(last.input[1]));
    if (activity.isCompleted && !lines.includes(line)) fault(`the checkpointed step "${line}" is not in the result`);
    if (!activity.isCompleted && lines.includes(line)) counts.pushedUnanswered++;
  }
}

export function readHistory({ events }) {
  const decode = (given) =>
    given?.payloads?.map(({ data }) => (data?.length ? JSON.parse(Buffer.from(data)) : null)) ?? [];
  const timeOf = ({ eventTime }) => Number(eventTime.seconds) * 1000 + eventTime.nanos / 1e6;
  const activities = new Map();
  for (const event of events) {
    const { activityTaskScheduledEventAttributes: sent, activityTaskCompletedEventAttributes: done } = event;
    if (sent) {
      const activity = { type: sent.activityType.name, queue: sent.taskQueue.name, input: decode(sent.input) };
      activities.set(String(event.eventId), { ...activity, sentAt: timeOf(event) });
    }
    if (done) {
      const answer = { isCompleted: true, result: decode(done.result)[0], doneAt: timeOf(event) };
      Object.assign(activities.get(String(done.scheduledEventId)), answer);
    }
  }
  const [result] = decode(events.at(-1).workflowExecutionCompletedEventAttributes?.result);
  return {
    result,
    failure: events.at(-1).workflowExecutionFailedEventAttributes?.failure.message,
    activities: [...activities.values()],
  };
}
