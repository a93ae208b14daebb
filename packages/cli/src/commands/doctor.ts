import { count } from '@coppice/core';
import type { Diagnosis, DoctorOptions } from '@coppice/provider';
import type { CommandSpec } from '../invocation/invocation.ts';
import { printLines, shortPath } from '../terminal/print.ts';

export const doctor: CommandSpec<Pick<DoctorOptions, 'all' | 'fix'>> = {
  name: 'doctor',
  summary: 'explain what is wrong, and repair what is safe to',
  description:
    "Examines git, the home, the settings and this clone's worktrees and records. Exits with 1 if a problem is left.",
  define: (command) =>
    command.option('--fix', 'make the repairs that can lose nothing').option('--all', 'examine every clone'),
  examples: ['coppice doctor', 'coppice doctor --fix'],
  async handle({ provider, repo }, { all, fix }) {
    const diagnosis = await provider.doctor({ repo, all, fix });
    const { warnings, healthy } = diagnosis;
    return { document: diagnosis, warnings, status: healthy ? 0 : 1, print: () => printLines(describe(diagnosis)) };
  },
};

function describe({ gitVersion, home, repos, findings, sandboxObstacle }: Diagnosis): string[] {
  const left = findings.filter(({ fixed }) => !fixed).length;
  const isReported = findings.some(({ problem }) => problem === 'sandbox-unavailable');
  const remark =
    sandboxObstacle && !isReported ? [`note: ${sandboxObstacle.message}`, `  ${sandboxObstacle.hint}`, ''] : [];
  return [
    `git    ${gitVersion ?? 'not usable'}`,
    `home   ${shortPath(home)}`,
    ...(repos.length > 0 ? repos.map(shortPath) : ['none here']).map((repo) => `clone  ${repo}`),
    '',
    ...remark,
    ...findings.flatMap(({ fixed, message, hint }) => [`${fixed ? 'fixed' : 'problem'}: ${message}`, `  ${hint}`, '']),
    findings.length === 0 ? 'No problems found.' : `${count(findings.length, 'problem')} found, ${left} left.`,
  ];
}
