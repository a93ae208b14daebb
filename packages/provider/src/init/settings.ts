// Turns what was detected into settings, and those into the text of a file.
import { posix } from 'node:path';
import type { Settings } from '@coppice/store';
import type { Detected } from './detect.ts';
import { inFolder, type Project } from './project.ts';
import { siblingOf } from './siblings.ts';

const NODE_TOOLS = ['npm', 'pnpm', 'yarn', 'bun'];
const PYTHON_TOOLS = ['uv', 'pip', 'poetry'];

export function chooseSettings({ projects, envFiles, outside, hasMakeTest }: Detected): Settings {
  const run = projects.flatMap((project) => project.install.map((command) => inFolder(project.folder, command)));
  const setup = projects.flatMap((project) =>
    (project.setup ?? []).map((command) => inFolder(project.folder, command)),
  );
  const inputs = projects.flatMap((project) => [
    ...project.inputs.map((input) => toPattern(project, input)),
    ...listOutsideInputs(project, outside),
  ]);
  const checks = projects.flatMap((project) => (project.check ? inFolder(project.folder, project.check) : []));
  const check =
    checks.length > 1
      ? checks.map((one) => (one.startsWith('cd ') ? `(${one})` : one)).join(' && ')
      : (checks[0] ?? (hasMakeTest ? 'make test' : undefined));
  const env = describeVariables(projects);
  const caches = projects.flatMap((project) => (project.cache ? toPattern(project, project.cache) : []));
  const siblings = [...new Set(outside.flatMap((path) => siblingOf(path) ?? []))];
  return {
    ...(run.length > 0 && { install: { run: run.length === 1 ? (run[0] ?? '') : run, inputs: [...new Set(inputs)] } }),
    ...(setup.length > 0 && { setup }),
    ...(Object.keys(env).length > 0 && { env }),
    ...(envFiles.length > 0 && { copyFiles: envFiles }),
    ...(caches.length > 0 && { caches }),
    ...(siblings.length > 0 && { siblings }),
    ...(check && { land: { check } }),
  };
}

export function formatSettings({ install, setup, env, copyFiles, caches, siblings, land }: Settings): string {
  const run = [install?.run ?? []].flat().map((command) => scalar(String(command)));
  const sections = [
    ["# Coppice's settings for this repository."],
    install
      ? [
          '# Runs once for each state of its inputs. Every worktree gets its own copy of the result.',
          'install:',
          ...(run.length === 1 ? [`  run: ${run[0]}`] : ['  run:', ...run.map((command) => `    - ${command}`)]),
          `  inputs: ${list(install.inputs ?? [])}`,
        ]
      : [
          '# No dependencies were found. To install some in each worktree:',
          '# install: { run: make deps, inputs: [Makefile] }',
        ],
    setup !== undefined && [
      '# The install runs these too, but they may build from your sources, so each worktree runs them again.',
      'setup:',
      ...[setup].flat().map((command) => `  - ${scalar(String(command))}`),
    ],
    env && [
      "# Lets a run find the worktree's own packages.",
      'env:',
      ...Object.entries(env).map(([name, value]) => `  ${name}: ${scalar(String(value))}`),
    ],
    copyFiles && [
      '# Ignored files that each worktree gets a copy of. Take out any that a run should not read.',
      `copyFiles: ${list(copyFiles)}`,
    ],
    caches && [
      '# Build output, which is deleted with a worktree and not kept in the trash.',
      `caches: ${list(caches)}`,
    ],
    siblings && [
      '# Folders beside the checkout that these paths reach from a worktree too. All runs share them.',
      `siblings: ${list(siblings)}`,
    ],
    land?.check
      ? ['# What must pass before `coppice land` merges a branch.', 'land:', `  check: ${scalar(String(land.check))}`]
      : ['# No tests were found. To have `coppice land` check each branch:', '# land: { check: make test }'],
  ];
  return `${sections.flatMap((lines) => (lines ? lines.join('\n') : [])).join('\n\n')}\n`;
}

/** A bare name matches at any depth, which takes in the members of a workspace. */
function toPattern({ folder }: Project, input: string): string {
  const path = posix.join(folder, input);
  if (path.startsWith('../')) return path;
  if (folder === '.') return input;
  return posix.join('/', folder.replace(/[\\*?[]/g, '\\$&'), input.includes('/') ? input : `**/${input}`);
}

/** A sibling's own dependencies may be installed with it. */
function listOutsideInputs({ tool, install }: Project, outside: readonly string[]): string[] {
  const manifests = NODE_TOOLS.includes(tool)
    ? ['package.json']
    : PYTHON_TOOLS.includes(tool) && ['pyproject.toml', 'setup.*'];
  if (install.length === 0 || !manifests) return [];
  return outside.flatMap((path) =>
    /\.(tgz|gz|whl|txt)$/.test(path) ? path : manifests.map((name) => `${path}/${name}`),
  );
}

/** Of several virtualenvs, none is the one that a run should find. */
function describeVariables(projects: readonly Project[]): Record<string, string> {
  const placesOf = (key: 'virtualenv' | 'bundlePath'): string[] =>
    projects.flatMap(({ folder, [key]: path }) =>
      path ? `\${COPPICE_WORKTREE}/${posix.join(folder, path).replaceAll('$', '$$$$')}` : [],
    );
  const [virtualenvs, [gems]] = [placesOf('virtualenv'), placesOf('bundlePath')];
  return {
    ...(virtualenvs.length === 1 && { PATH: `${virtualenvs[0]}/bin:\${PATH}` }),
    ...(gems && { BUNDLE_PATH: gems }),
  };
}

function list(items: readonly string[]): string {
  const isPlain = (item: string): boolean =>
    /^[./]*[A-Za-z][\w./-]*$/.test(item) && !/^(true|false|null|\.inf|\.nan)$/i.test(item);
  return `[${items.map((item) => (isPlain(item) ? item : JSON.stringify(item))).join(', ')}]`;
}

/** JSON's quoting is YAML's too. */
function scalar(text: string): string {
  return /^[\w.$(][ -~]*$/.test(text) && !/: | #/.test(text) ? text : JSON.stringify(text);
}
