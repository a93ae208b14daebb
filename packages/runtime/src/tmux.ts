// A pane's options are kept by the tmux server, where nothing that a program prints can reach them.
import { execFile } from 'node:child_process';

export interface Pane {
  socket: string;
  /** Such as `%3`. */
  id: string;
  /** The tag of the run that this one was started in; empty if there was none. */
  outerTag: string;
}

const OPTION = '@coppice_run';
const TIMEOUT_MS = 10_000;

/** The pane that this process runs in. Null outside tmux, or if its server does not answer. */
export async function findPane(): Promise<Pane | null> {
  const socket = /^(.+),\d+,-?\d+$/s.exec(process.env.TMUX ?? '')?.[1];
  const id = process.env.TMUX_PANE ?? '';
  if (!socket || !/^%\d+$/.test(id)) return null;
  const outerTag = await readTag({ socket, id });
  return outerTag === undefined ? null : { socket, id, outerTag };
}

export async function tagPane({ socket, id }: Pane, runId: string): Promise<void> {
  await askTmux(socket, ['set-option', '-p', '-t', id, OPTION, runId]);
}

/** Restores the outer run's tag if this process is still in that run. A later run's tag stays. */
export async function untagPane(pane: Pane, runId: string): Promise<void> {
  if ((await readTag(pane)) !== runId) return;
  if (pane.outerTag === process.env.COPPICE_RUN_ID) await tagPane(pane, pane.outerTag);
  else await askTmux(pane.socket, ['set-option', '-p', '-u', '-t', pane.id, OPTION]);
}

function readTag({ socket, id }: Pick<Pane, 'socket' | 'id'>): Promise<string | undefined> {
  return askTmux(socket, ['show-options', '-p', '-q', '-v', '-t', id, OPTION]);
}

/** Undefined if it fails: no run depends on its tag. */
function askTmux(socket: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile('tmux', ['-S', socket, ...args], { cwd: '/', timeout: TIMEOUT_MS }, (error, stdout) =>
      resolve(error ? undefined : stdout.trim()),
    );
  });
}
