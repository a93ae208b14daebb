import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';

/** A seeded generator (a 32-bit counter through a mixing function). `random(n)` is a whole number below n. */
export function seeded(seed) {
  let counter = Math.imul(seed, 0x2c9277b5);
  return (below) => {
    counter = (counter + 0x9e3779b9) | 0;
    const once = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) % below;
  };
}

/** One append is one write, so the journal's lines are in the order in which things happened. */
export function note(journal, event) {
  appendFileSync(journal, `${JSON.stringify(event)}\n`);
}

export function git(cwd, args, input) {
  return execFileSync('git', args, { cwd, input, encoding: 'latin1', stdio: 'pipe', maxBuffer: 1 << 30 }).trimEnd();
}
