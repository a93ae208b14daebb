// Usage: npm run bench -- [--rounds N] [--files 5000,50000] [--sandcastle FOLDER] [--only ready,lifecycle,parallel,memory,sandbox,checkpoints,status,landing,list,delivered,steps,start] [REPOSITORY...]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, type } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { benchCheckpoints } from './checkpoints.mjs';
import { benchMemory, benchStart } from './command.mjs';
import { benchDelivered } from './delivered.mjs';
import { benchLanding } from './landing.mjs';
import { benchLifecycle } from './lifecycle.mjs';
import { cloneRepository, generateRepository, git } from './repository.mjs';
import { benchSandbox } from './sandbox.mjs';
import { benchList, benchParallel } from './scale.mjs';
import { benchStatus } from './status.mjs';
import { benchSteps } from './steps.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '7' },
    files: { type: 'string' },
    sandcastle: { type: 'string' },
    only: {
      type: 'string',
      default: 'ready,lifecycle,parallel,memory,sandbox,checkpoints,status,landing,list,delivered,steps,start',
    },
  },
});
const rounds = Number(values.rounds);
const wanted = new Set(values.only.split(','));
const sizes = (values.files ?? (positionals.length > 0 ? '' : '5000,50000')).split(',').filter(Boolean).map(Number);
const originals = positionals.map((path) => resolve(process.env.INIT_CWD ?? '.', path));
const sandcastle = values.sandcastle && resolve(process.env.INIT_CWD ?? '.', values.sandcastle);
const root = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-bench-')));

writeFileSync(
  join(root, '.gitconfig'),
  '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n',
);
const usersEnv = { ...process.env };
Object.assign(process.env, { HOME: root, XDG_CONFIG_HOME: root, GIT_CONFIG_NOSYSTEM: '1' });

try {
  const version = (await git('.', 'version')).stdout.trim();
  console.log(
    `${type()}, ${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.versions.node}, ${version}, ${rounds} rounds`,
  );
  for (const files of sizes) await benchRepository('generated', (path) => generateRepository(path, files));
  for (const original of originals)
    await benchRepository(basename(original), (path) => cloneRepository(path, original));
  if (wanted.has('ready') && originals.length > 0) {
    // The package managers need the user's own home, for their settings and caches.
    const args = [fileURLToPath(new URL('ready.mjs', import.meta.url)), '--rounds', values.rounds, ...originals];
    execFileSync(process.execPath, args, { env: usersEnv, stdio: 'inherit' });
  }
  for (const [name, bench] of Object.entries({ list: benchList, delivered: benchDelivered, steps: benchSteps })) {
    if (wanted.has(name))
      await inScratch(async (scratch) => bench(await generateRepository(join(scratch, 'repo'), 100), scratch, rounds));
  }
  if (wanted.has('start')) await benchStart();
} finally {
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}

function benchRepository(name, make) {
  return inScratch(async (scratch) => {
    const repo = await make(join(scratch, 'repo'));
    const title = `${repo.files.toLocaleString('en-US')} files (${name})`;
    if (wanted.has('lifecycle')) await benchLifecycle(title, repo, scratch, rounds, sandcastle);
    // Sixteen copies of a large repository take minutes a round.
    if (wanted.has('parallel') && repo.files <= 100_000)
      await benchParallel(title, repo, scratch, repo.files > 20_000 ? 1 : rounds);
    if (wanted.has('memory')) await benchMemory(title, repo, scratch);
    if (wanted.has('sandbox')) await benchSandbox(title, repo, scratch, rounds);
    if (wanted.has('checkpoints')) await benchCheckpoints(title, repo, scratch, rounds);
    // Last, since it commits. Fifty copies of a large repository would fill the disk.
    if (wanted.has('status') && repo.files <= 20_000) await benchStatus(title, repo, scratch, rounds);
    if (wanted.has('landing') && repo.files <= 20_000) await benchLanding(title, repo, scratch, rounds);
  });
}

async function inScratch(work) {
  const scratch = join(root, 'scratch');
  mkdirSync(scratch);
  await work(scratch);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
