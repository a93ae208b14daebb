// What a sandbox adds to the shortest run, in a clone with few refs and with many.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { BIN } from './command.mjs';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

const MANY_REFS = 20_000;
const [PLAIN, SANDBOXED] = ['`coppice run -- true`', '`coppice run --sandbox -- true`'];

export async function benchSandbox(title, repo, scratch, rounds) {
  // Extra certificates slow every start of Node, which would flatter the ratio.
  const { NODE_EXTRA_CA_CERTS: _certificates, ...inherited } = process.env;
  const options = { cwd: repo.path, env: { ...inherited, COPPICE_HOME: join(scratch, 'sandbox-home') }, stdio: 'pipe' };
  const { sandboxObstacle } = JSON.parse(spawnSync(process.execPath, [BIN, 'doctor', '--json'], options).stdout);
  if (sandboxObstacle) return console.log(`\n### Sandbox: ${title}\n\nNot measured. ${sandboxObstacle.message}`);

  await compare(`Sandbox: ${title}`, options, rounds);
  const head = (await git(repo.path, 'rev-parse', 'HEAD')).stdout.trim();
  const refs = Array.from(
    { length: MANY_REFS },
    (_, at) => `refs/${['heads', 'tags', 'remotes/origin'][at % 3]}/many-${at}`,
  );
  const update = (line) =>
    execFileSync('git', ['update-ref', '--stdin'], { ...options, input: refs.map(line).join('') });
  update((ref) => `create ${ref} ${head}\n`);
  await git(repo.path, 'pack-refs', '--all');
  await compare(`Sandbox: ${title}, ${MANY_REFS.toLocaleString('en-US')} packed refs`, options, rounds);
  update((ref) => `delete ${ref}\n`);
}

/** The two take turns. The first round only fills the pool. */
async function compare(title, options, rounds) {
  const samples = new Samples();
  for (let round = 0; round <= rounds; round++) {
    for (const [name, flags] of Object.entries({ [PLAIN]: [], [SANDBOXED]: ['--sandbox'] })) {
      const run = () => execFileSync(process.execPath, [BIN, 'run', ...flags, '--', 'true'], options);
      await (round === 0 ? run() : samples.time(name, run));
      await backgroundDone(options.env.COPPICE_HOME);
    }
  }
  samples.print(title, [[PLAIN], [SANDBOXED, PLAIN, 1.5]]);
}
