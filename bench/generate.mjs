// Usage: generate FILES. Commits that many source files of 5 to 120 lines, 20 to a folder, the same every time.
import { execFileSync } from 'node:child_process';

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed;
}

const commands = ['commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\n'];
for (let at = 0; at < Number(process.argv[2]); at++) {
  const lines = Array.from(
    { length: 5 + (random() % 116) },
    (_, line) => `export const value${line} = ${random()}${random()};\n`,
  );
  const text = lines.join('');
  commands.push(
    `M 100644 inline p${Math.floor(at / 500)}/d${Math.floor(at / 20)}/f${at}.ts\ndata ${text.length}\n${text}\n`,
  );
}
execFileSync('git', ['fast-import', '--quiet', '--depth=0'], { input: commands.join('') });
