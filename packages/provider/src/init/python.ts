import { posix } from 'node:path';
import { shellWord } from '@coppice/core';
import { type Folder, listCompiledSources, type Recipe, withoutComments } from './project.ts';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const REQUIREMENTS = /^(requirements\/[^/]+|[^/]*requirements[^/]*)\.txt$/;
/** The files that a developer installs, as against those for the docs or a deployment. */
const FOR_DEVELOPMENT =
  /^(requirements([-_./](base|common|dev|development|local|tests?|testing))?|(dev|tests?)[-_]requirements)\.txt$/;
const TEST_GROUPS = ['dev', 'test', 'tests', 'testing'];

export function detectPython(folder: Folder): Recipe | undefined {
  const { files } = folder;
  const manifests = MANIFESTS.filter((name) => files.has(name));
  const requirements = [...files].filter((path) => REQUIREMENTS.test(path)).sort();
  if (manifests.length + requirements.length === 0) return undefined;
  const project = withoutComments(folder.read('pyproject.toml'));
  const hasTable = (name: string): boolean => new RegExp(`^\\s*\\[+${name}[\\].]`, 'm').test(project);
  const test = chooseTest(folder, [...manifests, ...requirements]);
  const isPackage = files.has('setup.py') || hasTable('project') || hasTable('build-system');
  const sources = [...listCopied(folder, project, requirements), ...(isPackage ? listCompiledSources(folder) : [])];
  const extras = listKeys(project, 'project.optional-dependencies');

  if (files.has('uv.lock') || (hasTable('tool.uv') && !files.has('poetry.lock'))) {
    const flags = [
      ...(files.has('uv.lock') ? ['--locked'] : []),
      ...(hasTable('tool.uv.workspace') ? ['--all-packages'] : []),
      ...extras.map((name) => `--extra ${name}`),
      ...listKeys(project, 'dependency-groups').flatMap((name) => (name === 'dev' ? [] : `--group ${name}`)),
    ];
    const inputs = ['pyproject.toml', 'uv.lock', 'uv.toml', ...sources];
    // uv's virtualenv ignores itself.
    return {
      tool: 'uv',
      install: [['uv sync', ...flags].join(' ')],
      inputs,
      check: test && `uv run --no-sync ${test}`,
      virtualenv: '.venv',
    };
  }
  if (files.has('poetry.lock') || hasTable('tool.poetry')) {
    // Poetry would otherwise install into an active virtualenv, or into one outside the worktree.
    const install = [
      'env -u VIRTUAL_ENV POETRY_VIRTUALENVS_IN_PROJECT=true poetry install',
      ...extras.map((name) => `--extras ${name}`),
    ];
    const inputs = ['pyproject.toml', 'poetry.lock', 'poetry.toml', ...sources];
    return {
      tool: 'poetry',
      install: [install.join(' ')],
      inputs,
      check: test && `.venv/bin/${test}`,
      virtualenv: '.venv',
    };
  }

  const usual = requirements.filter((path) => FOR_DEVELOPMENT.test(path));
  const wanted = [
    ...(usual.length > 0 || isPackage ? usual : requirements.slice(0, 1)).map((path) => `-r ${shellWord(path)}`),
    ...(isPackage ? [`-e ${shellWord(extras.length > 0 ? `.[${extras.join(',')}]` : '.')}`] : []),
  ];
  if (wanted.length === 0) return undefined;
  const virtualenv = ['.venv', 'venv', 'env'].find((name) => folder.isOnDisk(`${name}/pyvenv.cfg`)) ?? '.venv';
  return {
    tool: 'pip',
    install: [
      `python3 -m venv ${virtualenv}`,
      ...(folder.isIgnored(`${virtualenv}/`) ? [] : [`echo '*' > ${virtualenv}/.gitignore`]),
      `${virtualenv}/bin/pip install ${wanted.join(' ')}`,
    ],
    inputs: [...MANIFESTS, '*requirements*.txt', '**/requirements/*.txt', '*constraints*.txt', ...sources],
    check: test && `${virtualenv}/bin/${test}`,
    virtualenv,
  };
}

/** A local package that is not editable is copied, so its files decide the result too. */
function listCopied(folder: Folder, project: string, requirements: readonly string[]): string[] {
  const listed = withoutComments(requirements.map(folder.read).join('\n')).match(/(?<=^ *(?:file:)?)\.\.?\/[^\s;[]+/gm);
  const inTables = (project.match(/\{[^{}]*\}/g) ?? [])
    .filter((table) => !/\b(editable|develop)\s*=\s*true/.test(table))
    .flatMap((table) => /\bpath\s*=\s*["']([^/"'][^"']*)/.exec(table)?.[1] ?? []);
  return [...(listed ?? []), ...inTables].map((path) => `/${posix.normalize(path)}`);
}

function chooseTest(folder: Folder, manifests: readonly string[]): string | undefined {
  const { files } = folder;
  const tests = [...files].filter((path) => /(^|\/)(test[^/]*|[^/]+_test)\.py$/.test(path));
  const usesPytest =
    ['pytest.ini', 'conftest.py', 'tests/conftest.py'].some((name) => files.has(name)) ||
    manifests.some((path) => /\bpytest\b/.test(withoutComments(folder.read(path))));
  if (usesPytest) return 'python -m pytest';
  if (tests.length === 0) return undefined;
  if (files.has('manage.py')) return 'python manage.py test';
  // From the top, unittest finds only the tests that are in packages.
  const start = ['tests', 'test'].find(
    (name) => tests.some((path) => path.startsWith(`${name}/`)) && !files.has(`${name}/__init__.py`),
  );
  return `python -m unittest discover${start ? ` -s ${start}` : ''}`;
}

/** The keys of a TOML table that name what tests need. */
function listKeys(toml: string, table: string): string[] {
  const body = toml.split(`[${table}]`)[1]?.split(/^\s*\[[\w[]/m)[0] ?? '';
  return TEST_GROUPS.filter((name) => new RegExp(`^\\s*"?${name}"?\\s*=`, 'm').test(body));
}
