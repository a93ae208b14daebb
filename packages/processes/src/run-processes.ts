import type { ChildProcess } from 'node:child_process';
import { GRACE_MS } from './end-processes.ts';
import { listProcesses, readPidCounter } from './process-table.ts';
import type { Membership } from './run-members.ts';
import { sendSignal } from './system.ts';

export interface CommandHandle {
  kill(signal: NodeJS.Signals): void;
  /** Sends SIGTERM, and SIGKILL after a while. Resolves when the command has ended. */
  end(): Promise<void>;
}

const WATCH_MS = 1000;

type Child = Pick<ChildProcess, 'pid' | 'once'>;

/** The commands that were started for one run. */
export class RunProcesses {
  readonly #running = new Map<CommandHandle, number>();
  readonly #groups = new Set<number>();
  readonly #since = readPidCounter();
  #sharedGroup = false;

  /** With `isWrapper`, the command itself is the child of `child`, and signals go to it. */
  add(child: Child, ownGroup: boolean, isWrapper = false): CommandHandle {
    const exited = new Promise<void>((resolve) => {
      child.once('exit', () => resolve());
      child.once('error', () => resolve());
    });
    const handle: CommandHandle = {
      kill: (signal) => {
        if (child.pid === undefined || !this.#running.has(handle)) return;
        const table = isWrapper && !ownGroup ? [...listProcesses(this.#since).values()] : [];
        const pid = table.find(({ parent }) => parent === child.pid)?.pid ?? child.pid;
        sendSignal(ownGroup ? -pid : pid, signal);
      },
      end: async () => {
        handle.kill('SIGTERM');
        const timer = setTimeout(() => handle.kill('SIGKILL'), GRACE_MS);
        await exited;
        clearTimeout(timer);
      },
    };
    if (child.pid === undefined) return handle;
    this.#running.set(handle, child.pid);
    if (ownGroup) this.#groups.add(child.pid);
    else this.#sharedGroup = true;
    void exited.then(() => {
      this.#running.delete(handle);
      this.#watchGroup(child.pid);
    });
    return handle;
  }

  describe(): Omit<Membership, 'keep'> {
    this.#forgetEmptyGroups();
    const commands = [...this.#running.values()];
    return { commands, groups: [...this.#groups], sharedGroup: this.#sharedGroup, since: this.#since };
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((handle) => handle.end()));
  }

  /** A group that outlives its command may empty at any time, and its number may then be reused. */
  #watchGroup(group: number | undefined): void {
    this.#forgetEmptyGroups();
    if (group && this.#groups.has(group)) setTimeout(() => this.#watchGroup(group), WATCH_MS).unref();
  }

  /** Also forgets a group whose leader is alive though our command has ended: its number has been reused. */
  #forgetEmptyGroups(): void {
    const running = new Set(this.#running.values());
    for (const group of this.#groups) {
      if (!running.has(group) && (!sendSignal(-group, 0) || sendSignal(group, 0))) this.#groups.delete(group);
    }
  }
}
