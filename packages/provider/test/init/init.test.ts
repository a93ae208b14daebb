import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { coppice, coppiceJson, type Files, makeRepo } from '../../../../fixtures/index.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

const pkg = (fields: object = {}) =>
  JSON.stringify({ dependencies: { left: '1' }, scripts: { test: 'mocha' }, ...fields }, null, 2);
const IGNORE = { '.gitignore': 'node_modules/\ntarget/\n.venv/\n.env\n.env.local\n' };
const init = (files: Files) => provider().init({ repo: makeRepo(null).write({ ...IGNORE, ...files }).path });
const PYTEST = 'dependencies = ["pytest"]\n';

test.for<[string, Files, string | string[], string | undefined]>([
  ['npm', { 'package.json': pkg(), 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [
    'npm',
    { 'package.json': pkg({ scripts: { test: 'echo "Error: no test specified"' } }) },
    'npm install --no-package-lock',
    undefined,
  ],
  [
    'pnpm',
    {
      'package.json': '{}',
      'pnpm-workspace.yaml': 'packages: [packages/*]',
      'pnpm-lock.yaml': '',
      'packages/a/package.json': pkg(),
    },
    'pnpm install --frozen-lockfile',
    'pnpm --recursive test',
  ],
  [
    'yarn',
    { 'package.json': pkg(), 'yarn.lock': '# yarn lockfile v1\n' },
    'yarn install --frozen-lockfile',
    'yarn test',
  ],
  ['yarn', { 'package.json': pkg(), 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable', 'yarn test'],
  [
    'yarn',
    { 'package.json': pkg({ packageManager: 'yarn@4.1.0' }), 'yarn.lock': '', 'package-lock.json': '' },
    'yarn install --immutable',
    'yarn test',
  ],
  ['bun', { 'package.json': pkg(), 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun run test'],
  [
    'uv',
    {
      'pyproject.toml': `[project]\n${PYTEST}[tool.uv.workspace]\n`,
      'uv.lock': '',
      'libs/a/pyproject.toml': '[project]\n',
    },
    'uv sync --locked --all-packages',
    'uv run --no-sync python -m pytest',
  ],
  [
    'poetry',
    { 'pyproject.toml': `[tool.poetry]\n${PYTEST}` },
    'env -u VIRTUAL_ENV POETRY_VIRTUALENVS_IN_PROJECT=true poetry install',
    '.venv/bin/python -m pytest',
  ],
  [
    'pip',
    {
      'requirements.txt': '',
      'requirements-dev.txt': '',
      'requirements-docs.txt': '',
      'tests/test_a.py': '',
      '.gitignore': '',
    },
    [
      'python3 -m venv .venv',
      "echo '*' > .venv/.gitignore",
      '.venv/bin/pip install -r requirements-dev.txt -r requirements.txt',
    ],
    '.venv/bin/python -m unittest discover -s tests',
  ],
  [
    'pip',
    { 'pyproject.toml': '[project]\n[project.optional-dependencies]\ntest = [\n  "pytest",\n]\ndocs = []\n' },
    ['python3 -m venv .venv', ".venv/bin/pip install -e '.[test]'"],
    '.venv/bin/python -m pytest',
  ],
  [
    'cargo',
    { 'Cargo.toml': '[workspace]\n', 'Cargo.lock': '', 'crates/a/Cargo.toml': '' },
    'cargo fetch --locked',
    'cargo test --workspace',
  ],
  ['go', { 'go.mod': 'module a\n' }, 'go mod download', 'go test ./...'],
  ['bundler', { Gemfile: "gem 'rspec'\n", 'Gemfile.lock': '' }, 'bundle install', 'bundle exec rspec'],
])('%s is found, and gets its install and check (%#)', async ([tool, files, run, check]) => {
  const { projects, settings, warnings } = await init(files);
  expect([projects, settings.install.run, settings.land?.check, warnings]).toEqual([
    [{ folder: '.', tool }],
    run,
    check,
    [],
  ]);
});

test('projects in subfolders are each installed there, and examples are not', async () => {
  const { settings } = await init({
    'my web/package.json': pkg(),
    'my web/package-lock.json': '',
    'api/go.mod': '',
    'examples/demo/package.json': pkg(),
    'api/.env': '',
    '.env.local': '',
    '.env.example': '',
  });
  expect(settings).toEqual({
    install: {
      run: ["cd 'my web' && npm ci", 'cd api && go mod download'],
      inputs: [
        ...['package.json', 'package-lock.json', '.npmrc', '*.patch'].map((name) => `/my web/**/${name}`),
        ...['go.mod', 'go.sum'].map((name) => `/api/**/${name}`),
      ],
    },
    copyFiles: ['.env.local', 'api/.env'],
    land: { check: "(cd 'my web' && npm test) && (cd api && go test ./...)" },
  });
});

test.for<[string, Files, string[], string[]]>([
  [
    'patches and settings that come later',
    { 'package.json': pkg(), 'pnpm-lock.yaml': '' },
    ['*.patch', '.npmrc', 'pnpm-workspace.yaml'],
    [],
  ],
  [
    'packages that pnpm copies',
    {
      'package.json': pkg({ dependencies: { a: 'file:../a', b: 'link:../b' } }),
      'pnpm-workspace.yaml': 'packages: [apps/*]\n',
      'apps/x/package.json': pkg({ dependencies: { c: 'file:../../libs/c' } }),
    },
    ['../a', '/libs/c'],
    ['../b'],
  ],
  [
    'a folder that npm is told to copy',
    { 'package.json': pkg({ dependencies: { a: 'file:libs/a' } }), '.npmrc': 'install-links=true\n' },
    ['/libs/a'],
    [],
  ],
  ...[false, true].map((all) => [
    `the members that pnpm injects, with injectWorkspacePackages ${all}`,
    {
      'package.json': pkg({
        dependencies: { a: 'workspace:*', b: 'workspace:*' },
        dependenciesMeta: { a: { injected: true } },
      }),
      'pnpm-workspace.yaml': `packages: [libs/*]\ninjectWorkspacePackages: ${all}\n`,
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`libs/${name}/package.json`, pkg({ name })])),
    },
    all ? ['/libs/a', '/libs/b'] : ['/libs/a'],
    all ? ['/libs/c'] : ['/libs/b', '/libs/c'],
  ]),
  [
    'archives and overrides, and a top package that a member copies',
    {
      'package.json': pkg({
        dependencies: { a: './a.tgz' },
        resolutions: { b: 'file:libs/b' },
        workspaces: ['apps/*'],
      }),
      'yarn.lock': '',
      'apps/x/package.json': pkg({ dependencies: { top: 'file:../..' } }),
      'apps/x/binding.gyp': '',
    },
    ['/a.tgz', '/libs/b', '/*', 'binding.gyp'],
    [],
  ],
  [
    'packages that pip copies or compiles',
    { 'setup.py': '', 'src/fast.pyx': '', 'requirements.txt': './libs/a[x]\n-e ./libs/b\n../c\n' },
    ['/libs/a', '../c', '*.pyx', '*requirements*.txt'],
    ['/libs/b'],
  ],
  [
    'packages that uv copies',
    { 'uv.lock': '', 'pyproject.toml': 'a = { path = "libs/a" }\nb = { path = "libs/b", editable = true }\n' },
    ['/libs/a'],
    ['/libs/b'],
  ],
])('the inputs take in %s', async ([, files, wanted, unwanted]) => {
  const { inputs } = (await init(files)).settings.install;
  expect([...wanted, ...unwanted].filter((input) => inputs.includes(input))).toEqual(wanted);
});

test('install scripts that may build from the sources run again in each worktree', async () => {
  const builds = pkg({ scripts: { prepare: 'tsc' } });
  const files = {
    'package.json': pkg({ scripts: { prepare: 'husky || true', postinstall: 'patch-package && node build.js' } }),
    'pnpm-workspace.yaml': "packages:\n  - 'libs/*' # ours\n  - '!libs/old'\nonlyBuiltDependencies:\n  - demo\n",
    ...Object.fromEntries(
      ['libs/a', 'libs/a/demo', 'libs/old', 'demo'].map((path) => [`${path}/package.json`, builds]),
    ),
  };
  const { settings, content } = await init(files);

  expect(settings.setup).toEqual(['cd libs/a && pnpm run prepare', 'pnpm run postinstall']);
  expect(content).toContain('setup:\n  - cd libs/a && pnpm run prepare\n');
  expect((await init({ ...files, '.npmrc': 'ignore-scripts=true\n' })).settings.setup).toBeUndefined();
});

test.for<[string, Files]>([
  ['a list', { 'pnpm-workspace.yaml': "packages:\n- '{apps,my libs}/*'\n- playgrounds/{a,b}\n" }],
  ['one line', { 'pnpm-workspace.yaml': 'packages: ["{apps,my libs}/*", playgrounds/*]' }],
  ['package.json', { 'package.json': pkg({ workspaces: ['{apps,{my libs,playgrounds}}/*'] }), 'pnpm-lock.yaml': '' }],
])('members named with braces in %s build in order, without a playground that none needs', async ([, files]) => {
  const member = (name: string, dependencies = {}) => pkg({ name, dependencies, scripts: { prepare: 'tsc' } });
  const { settings } = await init({
    'package.json': pkg(),
    'apps/web/package.json': member('web', { lib: '*' }),
    'my libs/lib/package.json': member('lib', { b: '*', web: '*' }),
    'playgrounds/a/package.json': member('a', { lib: '*' }),
    'playgrounds/b/package.json': pkg({ name: 'b', scripts: { install: 'make' } }),
    ...files,
  });

  expect(settings.setup).toEqual([
    'cd playgrounds/b && pnpm run install',
    "cd 'my libs/lib' && pnpm run prepare",
    'cd apps/web && pnpm run prepare',
  ]);
});

test("Cargo's build output is not kept in the trash", async () => {
  const { settings, content } = await init({ 'Cargo.toml': '', 'tool/Cargo.toml': '', 'tool/Cargo.lock': '' });

  expect(settings.caches).toEqual(['/target/', '/tool/target/']);
  expect(content).toContain('\ncaches: [/target/, /tool/target/]\n');
});

test('a deleted lock file does not count, and an ignored .npmrc is copied', async () => {
  const repo = makeRepo({ '.gitignore': 'node_modules\n.npmrc\n', 'package.json': pkg(), 'yarn.lock': '' });
  rmSync(repo.write({ '.npmrc': '' }).file('yarn.lock'));

  expect((await provider().init({ repo: repo.path })).settings).toMatchObject({
    install: { run: 'npm install --no-package-lock' },
    copyFiles: ['.npmrc'],
  });
});

const SIBLINGS: Files = {
  'package.json': pkg({ dependencies: { a: 'file:../a', b: 'link:../b/packages/b' }, main: '../no' }),
  'packages/x/package.json': pkg({ dependencies: { c: 'file:../../../c', y: 'file:../y' } }),
  'Cargo.toml': '[package]\nreadme = "../no"\n[dependencies]\nd = { path = "../d d" }\n# e = { path = "../no" }\n',
  'go.mod': 'replace (\n\texample.com/f => ../f\n)\n// replace x => ../no\n',
  'requirements.txt': '-e ../g[test]\n../h\n',
  Gemfile: "gem 'i', path: '../i'\n",
};

test.for<[string, (text: string) => string | Buffer]>([
  ['plainly', (text) => text],
  ['with a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('dependencies on sibling folders are found in manifests saved %s', async ([, save]) => {
  const files = Object.entries(SIBLINGS).map(([path, text]) => [path, save(String(text))]);
  const { settings, warnings } = await init(Object.fromEntries(files));
  expect([settings.siblings, warnings]).toEqual([
    ['a', 'b', 'c', 'd d', 'f', 'g', 'h', 'i'].map((name) => `../${name}`),
    [],
  ]);
});

test.for<[string, Files, RegExp]>([
  ['a broken manifest', { 'package.json': '{ broken' }, /package\.json is not valid JSON/],
  ['an install that git would track', { 'package.json': pkg(), '.gitignore': '' }, /does not ignore node_modules/],
  ['a second lock file', { 'package.json': pkg(), 'yarn.lock': '', 'package-lock.json': '' }, /yarn was chosen/],
  ['a dependency further up', { 'go.mod': 'replace a => ../../far\n' }, /will not resolve.*\.\.\/\.\.\/far/],
])('%s gets a warning', async ([, files, warning]) => {
  expect((await init(files)).warnings).toEqual([expect.stringMatching(warning)]);
});

describe('the file', () => {
  test('is written at the top, and is valid whatever it names', async () => {
    const repo = makeRepo({ ...IGNORE, ...SIBLINGS, 'a: #b/go.work': '', 'a: #b/go.mod': '' }).write({
      'a: #b/.env': '',
    });
    const { json } = await coppiceJson({ path: repo.file('packages') }, 'init');
    expect(json).toMatchObject({
      written: true,
      path: repo.file('.coppice.yaml'),
      content: repo.read('.coppice.yaml'),
    });
    expect(json.content).toContain('copyFiles: ["a: #b/.env"]');
    expect((await provider().doctor({ repo: repo.path })).findings).toEqual([]);
  });

  test('is never overwritten, nor written through a link or beside a misnamed one', async () => {
    const repo = makeRepo({ '.coppice.yaml': 'not: [valid' });
    expect(await coppice(repo, 'init')).toMatchObject({ status: 0, stderr: expect.stringContaining('left as it is') });
    expect(repo.read('.coppice.yaml')).toBe('not: [valid');
    const [linked, misnamed] = [makeRepo(), makeRepo({ '.coppice.yml': '' })];
    symlinkSync('elsewhere', linked.file('.coppice.yaml'));
    for (const other of [linked, misnamed]) {
      expect((await provider().init({ repo: other.path })).written).toBe(false);
      expect(existsSync(other.file('.coppice.yaml'))).toBe(false);
    }
  });
});
