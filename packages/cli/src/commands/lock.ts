import { invalidArgument } from '@coppice/core';
import { describeCommand, type HeldLock } from '@coppice/runtime';
import { cancelOnInterrupt, leaveInterruptsToCommand } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';

export const lock: CommandSpec<{ wait?: string }> = {
  name: 'lock',
  summary: 'run a command while no other on this machine holds the same lock',
  description:
    'Takes turns over something that runs cannot each have their own of. Exits with the status of the command.',
  define: (command) =>
    command
      .usage('[options] <name> -- <command...>')
      .argument('<name>', 'the lock; any text')
      .argument('[command...]', 'the program and its arguments; no shell is used')
      .option('--wait <seconds>', 'give up after this long, with status 75 (default: no limit)'),
  examples: ['coppice lock staging-db -- npm run migrate', 'coppice lock gpu --wait 600 -- python train.py'],
  async handle({ provider, repo, json, onProgress }, { wait }, [name = '', file, ...args]) {
    if (file === undefined) {
      throw invalidArgument('A lock needs a name and a command.', 'For example: `coppice lock db -- npm test`.');
    }
    const signal = cancelOnInterrupt();
    const options = { cwd: repo, stdoutToStderr: json, reject: false, signal, onStart: leaveInterruptsToCommand };
    const exec = (held: HeldLock) => held.exec(file, args, { ...options, stdio: 'foreground' });
    const command = describeCommand([file, ...args]);
    const { exitCode } = await provider.withLock(name, exec, { wait, command, signal, onProgress });
    return { document: { name, exitCode }, print: () => {}, status: exitCode };
  },
};
