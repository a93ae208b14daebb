import type { ChildProcess } from 'node:child_process';

export interface CommandHandle {
  kill(signal: NodeJS.Signals): void;
  /** Asks the command to end, insists after a while, and resolves when it has. */
  end(): Promise<void>;
}

type Child = Pick<ChildProcess, 'pid' | 'once'>;

const GRACE_MS = 5000;

/** The commands that were started for one run. */
export class RunProcesses {
  readonly #running = new Set<CommandHandle>();

  add(child: Child, ownGroup: boolean): CommandHandle {
    const exited = new Promise<void>((resolve) => {
      child.once('exit', () => resolve());
      child.once('error', () => resolve());
    });
    const handle: CommandHandle = {
      kill: (signal) => {
        try {
          if (child.pid !== undefined && this.#running.has(handle))
            process.kill(ownGroup ? -child.pid : child.pid, signal);
        } catch {
          // It has just ended.
        }
      },
      end: async () => {
        handle.kill('SIGTERM');
        const insist = setTimeout(() => handle.kill('SIGKILL'), GRACE_MS);
        await exited;
        clearTimeout(insist);
      },
    };
    if (child.pid !== undefined) this.#running.add(handle);
    void exited.then(() => this.#running.delete(handle));
    return handle;
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#running].map((handle) => handle.end()));
  }
}
