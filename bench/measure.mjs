import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Collects milliseconds under names, and prints them as rows of a Markdown table. */
export class Samples {
  #values = new Map();

  add(name, milliseconds) {
    this.#values.set(name, [...(this.#values.get(name) ?? []), milliseconds]);
  }

  has(name) {
    return this.#values.has(name);
  }

  async time(name, work, { per = 1 } = {}) {
    const start = performance.now();
    const result = await work();
    this.add(name, (performance.now() - start) / per);
    return result;
  }

  quantile(name, share) {
    const sorted = this.#values.get(name).toSorted((one, other) => one - other);
    const place = (sorted.length - 1) * share;
    return sorted[Math.floor(place)] + (sorted[Math.ceil(place)] - sorted[Math.floor(place)]) * (place % 1);
  }

  /** Each row is a name, then optionally the name to divide it by and the target for that ratio. */
  print(title, rows = Array.from(this.#values.keys(), (name) => [name])) {
    console.log(`\n### ${title}\n\n| | median ms | quartiles | ratio | target |\n|---|--:|--:|--:|---|`);
    for (const [name, reference, target] of rows) {
      const [low, median, high] = [0.25, 0.5, 0.75].map((share) => this.quantile(name, share));
      const ratio = reference && median / this.quantile(reference, 0.5);
      const verdict = target ? `${target}: ${ratio <= target ? 'met' : 'missed'}` : '';
      console.log(
        `| ${name} | ${median.toFixed(0)} | ${low.toFixed(0)}–${high.toFixed(0)} | ${ratio ? ratio.toFixed(2) : ''} | ${verdict} |`,
      );
    }
  }
}

/** Resolves when no spare is being scrubbed and no folder is being deleted. */
export async function backgroundDone(home) {
  const list = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
  const spares = () => list(join(home, 'spares')).flatMap((pool) => list(join(home, 'spares', pool)));
  for (
    const deadline = Date.now() + 600_000;
    spares().some((name) => !name.endsWith('.ready')) || list(join(home, 'removed')).length > 0;
  ) {
    if (Date.now() > deadline) throw new Error(`Background work in ${home} did not end.`);
    await sleep(10);
  }
}
