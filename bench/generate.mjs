// Usage: generate FILES. Commits that many source files of 5 to 120 lines, 20 to a folder, the same every time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed;
}

function* listCommands(files) {
  yield 'commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\n';
  for (let at = 0; at < files; at++) {
    const lines = Array.from(
      { length: 5 + (random() % 116) },
      (_, line) => `export const value${line} = ${random()}${random()};\n`,
    );
    const text = lines.join('');
    yield `M 100644 inline p${Math.floor(at / 500)}/d${Math.floor(at / 20)}/f${at}.ts\ndata ${text.length}\n${text}\n`;
  }
}

const git = spawn('git', ['fast-import', '--quiet', '--depth=0'], { stdio: ['pipe', 'inherit', 'inherit'] });
const [[status]] = await Promise.all([once(git, 'exit'), pipeline(listCommands(Number(process.argv[2])), git.stdin)]);
process.exitCode = status ?? 1;
