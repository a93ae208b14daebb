// Each error text completes the sentence "<key> must be …". docs/settings.schema.json is checked against this file.

import * as z from 'zod/mini';
import type { ByteSize } from '../types/settings.ts';

const matching = (pattern: RegExp, what: string): z.ZodMiniString<string> =>
  z.string(what).check(z.regex(pattern, what));
const between = (least: number, most: number, what: string): z.ZodMiniInt =>
  z.int(what).check(z.gte(least, what), z.lte(most, what));
const listOf = <T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> => z.array(item, 'a list, such as [one, two]');
const MAPPING = 'a mapping of keys to values';
// Without flags, because the JSON Schema carries it too.
const BYTE_SIZE: RegExp = /^(\d+(?:\.\d+)?) ?(?:([kKmMgGtT])([iI]?))?[bB]?$/;

const word = matching(/^[^\0]*$/, 'text');
const text = matching(/^[^\0]+$/, 'text that is not empty');
const texts = listOf(text);
const flag = z.boolean('true or false');
const amount = between(0, Number.MAX_SAFE_INTEGER, 'a whole number, 0 or more');
const port = between(1024, 65_535, 'a port from 1024 to 65535');
const SIZE = 'a size, such as 1048576, 500MB or 1GiB';
const size = z.union([amount, matching(BYTE_SIZE, SIZE)], SIZE);
const DURATION = 'a duration, such as 90 or 10m';
const duration = z.union([amount, matching(/^\d+(?:\.\d+)?(?:ms|[smhdw])?$/, DURATION)], DURATION);
const variable = matching(
  /^(?!COPPICE_)[A-Za-z_][A-Za-z0-9_]*$/,
  "a variable's name (letters, digits and _) that does not start with COPPICE_",
);
const program = matching(/^(?!\.\.?$)[^/\\\0\n]{1,200}$/, "a program's name without a folder");
const words = z
  .array(matching(/^[^\0]*$/, 'text (quote a number)'))
  .check(z.minLength(1, 'a program and its arguments'));
const command = z.union([text, words], 'a command (quote one that holds ": ")');
const script = z.union([text, z.array(command)], 'a command, or a list of commands');

const anyPorts = listOf(between(1, 65_535, 'a port from 1 to 65535')).check(
  z.maxLength(100, 'a list of at most 100 ports'),
);
const network = z.enum(['private', 'none', 'host'], 'private, none or host');
export const sandboxSchema = z.partial(
  z.strictObject({ write: texts, hide: texts, network, publish: anyPorts, hostPorts: anyPorts }, MAPPING),
);

const runKeys = {
  ports: listOf(variable).check(z.maxLength(1000, 'a list of at most 1000 names')),
  env: z.record(variable, z.union([word, z.number(), z.boolean()], 'text, a number, true or false'), MAPPING),
  privateHome: flag,
  shareHome: texts,
  deny: listOf(program),
  allow: listOf(program),
  pin: z.record(program, text, MAPPING),
  sandbox: z.union([flag, sandboxSchema], 'true, false or a mapping such as { publish: [3000] }'),
};

export const RUN_KEYS: string[] = Object.keys(runKeys);

export const settingsSchema = z.partial(
  z.strictObject(
    {
      replay: z.partial(z.strictObject({ exclude: texts, maxFiles: amount, maxBytes: size }, MAPPING)),
      sidecars: texts,
      caches: texts,
      submodules: z.enum(['local', 'fetch', 'none'], 'local, fetch or none'),
      remote: text,
      baseBranch: text,
      path: text,
      pool: z.partial(z.strictObject({ size: amount, max: amount, keep: texts, dateAll: flag }, MAPPING)),
      fileMonitor: flag,
      ...runKeys,
      portCount: between(1, 1000, 'a whole number from 1 to 1000'),
      portRange: z
        .strictObject({ from: port, to: port }, 'a mapping such as { from: 20000, to: 29999 }')
        .check(z.refine(({ from, to }) => to - from >= 9, 'a range of at least 10 ports')),
      copyFiles: texts,
      siblings: listOf(
        matching(/^\.\.\/(?!\.\.?\/?$)[^/\\\0]+\/?$/, 'a folder right beside the checkout, such as ../lib'),
      ),
      install: z.strictObject(
        { run: script, inputs: z.optional(texts), tools: z.optional(listOf(program)) },
        'a mapping such as { run: npm ci, inputs: [package.json, package-lock.json] }',
      ),
      installCacheSize: size,
      setup: script,
      teardown: script,
      keepProcesses: listOf(program),
      land: z.partial(z.strictObject({ check: script, checkTimeout: duration }, MAPPING)),
    },
    MAPPING,
  ),
);

const archonKeys = z.object(
  { baseBranch: word, remote: word, path: word, copyFiles: listOf(word), initSubmodules: flag },
  MAPPING,
);

/** Not strict: the other keys of that file are Archon's. */
export const archonSchema = z.partial(z.object({ worktree: z.partial(archonKeys) }, MAPPING));

/** For a size that the schema has passed. `MB` counts in thousands and `MiB` in 1024s. */
export function toBytes(size: ByteSize): number {
  if (typeof size === 'number') return size;
  const [, amount, prefix, binary] = BYTE_SIZE.exec(size) ?? [];
  const power = prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.floor(Number(amount) * (binary ? 1024 : 1000) ** power);
}
