import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordPreparedFiles } from '@coppice/capture';
import { isInside, isPresent, type OnFailure, printable } from '@coppice/core';
import { type GitConfig, hasConfiguredHooks, hooksFolder, runPostCheckout } from '@coppice/git';
import { type CreateRequest, equipmentRecords, gitIn, makeScratch, type Run, reportStep } from '@coppice/store';
import { goOnIfTakenOver, listUntrackedAndIgnored, runCommand } from '../equipment/scripts.ts';
import { hasTeardown, runTeardown } from '../equipment/teardown.ts';
import type { Prepared } from './create.ts';

export function mayHaveCheckoutHook(config: GitConfig, { clone, record }: Run): boolean {
  return (
    hasConfiguredHooks(config) || isPresent(join(hooksFolder(config, clone.commonDir, record.path), 'post-checkout'))
  );
}

/** Runs `post-checkout` once and to its end. Returns whether there was one. */
export async function runCheckoutHook(prepared: Prepared): Promise<boolean> {
  const { run, equipment } = prepared;
  const { gitConfig, options } = prepared.request;
  const { clone, record, lease, warnings } = run;
  const folder = hooksFolder(gitConfig, clone.commonDir, record.path);
  if (record.untrusted && isInside(record.path, folder) && isPresent(join(folder, 'post-checkout'))) {
    warnings.push("The post-checkout hook was not run, because it is one of the pull request's files.");
    return false;
  }
  if (!mayHaveCheckoutHook(gitConfig, run)) return false;

  reportStep(options, 'hook', 'Running the post-checkout hook');
  // A file, not a pipe, which a daemon that the hook starts would hold open.
  const log = join(makeScratch(run), 'post-checkout.log');
  const output = openSync(log, 'w');
  const git = { ...gitIn(clone, record.path), signal: options.signal };
  const running = equipment.runner.confinement
    ? runHookInSandbox(prepared, output)
    : runPostCheckout(git, record.initialCommit, { output, onSpawn: (pid) => lease.addWorker(pid) });
  const { exitCode } = await running.finally(() => closeSync(output));
  if (exitCode !== 0) {
    const said = printable(readFileSync(log, 'utf8').trim().slice(-400));
    warnings.push(`The post-checkout hook exited with status ${exitCode}${said ? `: ${said}` : '.'}`);
  }
  return true;
}

/** The hook, or a script that it calls, may be the work of an earlier run on the branch. */
async function runHookInSandbox({ request, run, equipment }: Prepared, logFile: number): Promise<{ exitCode: number }> {
  const { runner, env } = equipment;
  const { path: cwd, initialCommit: commit } = run.record;
  await runner.confinement?.open(request.handOver && { ownerPid: request.handOver.owner?.pid });
  const args = ['hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(commit.length), commit, '1'];
  return runner.exec({ file: 'git', args, cwd, env, logFile, reject: false, signal: request.options.signal });
}

/** Comes after setup, which may install them. */
export function warnOfAbsentHooks({ source, gitConfig }: CreateRequest, { clone, record, warnings }: Run): void {
  const folderIn = (checkout: string): string => hooksFolder(gitConfig, clone.commonDir, checkout);
  const folder = folderIn(record.path);
  if (!source.top || !isInside(record.path, folder) || isPresent(folder) || !isPresent(folderIn(source.top))) return;
  const name = printable(gitConfig.get('core.hookspath') ?? '');
  warnings.push(
    `Git hooks will not run here: core.hooksPath is ${name}, which git does not track. ` +
      `List ${name} in .worktreeinclude, or install the hooks with a \`setup\` command in .coppice.yaml.`,
  );
}

export async function runSetup({ request, run, equipment, adopted }: Prepared, onFailure: OnFailure): Promise<void> {
  const { config, options } = request;
  const { given } = equipment;
  if (adopted && !given.tornDown) return;
  if (config.setup.length > 0) {
    const earlier = adopted ? await listUntrackedAndIgnored(run) : undefined;
    // Setup may get far enough to start something that only teardown stops.
    onFailure(() => hasTeardown(run, given) && runTeardown(run, equipment, { onProgress: options.onProgress }));
    try {
      for (const command of config.setup) await runCommand(run, { ...equipment, name: 'setup', options }, command);
      await recordPreparedFiles(run, earlier);
    } catch (error) {
      if (adopted) throw error;
      await goOnIfTakenOver(run, options, error);
    }
  }
  if (!given.tornDown) return;
  given.tornDown = false;
  equipmentRecords.write(run.clone, given);
}
