import type { ChildProcess } from 'node:child_process';
import { attempt } from '@coppice/core';
import { GRACE_MS } from './end-processes.ts';
import { readPidClock } from './process-table.ts';
import type { Membership } from './run-members.ts';

export interface CommandHandle {
  kill(signal: NodeJS.Signals): void;
  /** Asks the command to end, insists after a while, and resolves when it has. */
  end(): Promise<void>;
}

const WATCH_MS = 1000;

type Child = Pick<ChildProcess, 'pid' | 'once'>;

/** The commands that were started for one run. */
export class RunProcesses {
  /** Asked when the lease is lost: whether the commands may go on all the same. */
  readonly mayOutliveLease: () => boolean;
  readonly #running = new Map<CommandHandle, number>();
  readonly #groups = new Set<number>();
  readonly #since = readPidClock();
  #sharedGroup = false;

  constructor(mayOutliveLease: () => boolean = () => false) {
    this.mayOutliveLease = mayOutliveLease;
  }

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

  /** A group that outlives its command may empty at any time, and hours later its number may be a stranger's. */
  #watchGroup(group: number | undefined): void {
    this.#forgetEmptyGroups();
    if (group && this.#groups.has(group)) setTimeout(() => this.#watchGroup(group), WATCH_MS).unref();
  }

  /** The number of an empty group may be given to a stranger. It shows if that one is alive as its leader. */
  #forgetEmptyGroups(): void {
    const exists = (target: number): boolean => attempt(() => process.kill(target, 0)) === true;
    const running = new Set(this.#running.values());
    for (const group of this.#groups) {
      if (!running.has(group) && (!exists(-group) || exists(group))) this.#groups.delete(group);
    }
  }
}
