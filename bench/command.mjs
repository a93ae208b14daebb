// The command line: how fast it starts, and how much memory it takes.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { backgroundDone, Samples } from './measure.mjs';

export const BIN = fileURLToPath(new URL('../dist/bin.cjs', import.meta.url));
const REPORT = "data:text/javascript,process.on('exit',()=>console.error('own peak',process.resourceUsage().maxRSS))";
const TIME = '/usr/bin/time';

export async function benchStart() {
  // Extra certificates slow every start of Node, which would flatter the ratio.
  const options = { env: { PATH: process.env.PATH } };
  const samples = new Samples();
  for (let round = 0; round < 50; round++) {
    await samples.time('`node -e 0`', () => execFileSync(process.execPath, ['-e', '0'], options));
    await samples.time('`coppice --version`', () => execFileSync(process.execPath, [BIN, '--version'], options));
  }
  samples.print('Start', [['`node -e 0`'], ['`coppice --version`', '`node -e 0`', 1.5]]);
}

export async function benchMemory(title, repo, scratch) {
  console.log(
    `\n### Peak memory of \`coppice run\`: ${title}\n\n| | the CLI, MB | its largest process, git included, MB |\n|---|--:|--:|`,
  );
  // The benchmark of the lifecycle may have left a spare, which saves a checkout.
  if (!existsSync(join(scratch, 'home', 'spares'))) await measureRun('a cold create', repo, scratch);
  appendFileSync(join(repo.path, repo.clean.pop() ?? repo.edited), '// more\n');
  await measureRun('from a spare, after an edit', repo, scratch);
  // What one large file costs does not depend on the number of files.
  if (repo.files > 20_000) return;
  const big = join(repo.path, 'big.bin');
  for (let chunk = 0; chunk < 40; chunk++) appendFileSync(big, randomBytes(10_000_000));
  await measureRun('the same with a 400 MB untracked file', repo, scratch);
  rmSync(big);
}

async function measureRun(name, repo, scratch) {
  const home = join(scratch, 'home');
  const timer = process.platform === 'linux' && existsSync(TIME) ? [TIME, '-f', 'largest peak %M'] : [];
  const [file, ...args] = [...timer, process.execPath, '--import', REPORT, BIN, 'run', '--', 'touch', 'by-the-run.txt'];
  const { status, stderr } = spawnSync(file, args, {
    cwd: repo.path,
    env: { ...process.env, COPPICE_HOME: home },
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const peak = (kind) => {
    const kibibytes = new RegExp(`${kind} peak (\\d+)`).exec(stderr)?.[1];
    return kibibytes ? ((kibibytes * 1024) / 1e6).toFixed(0) : 'needs GNU time';
  };
  console.log(`| ${name} | ${peak('own')} | ${peak('largest')} |`);
  await backgroundDone(home);
}
