import { join } from 'node:path';
import { CoppiceError, messageOf, readIfPresent } from '@coppice/core';
import * as z from 'zod/mini';
import type { Context } from '../context.ts';
import type { Settings } from '../types/settings.ts';
import { type Config, resolveConfig } from './resolve.ts';

const patterns = z.optional(z.array(z.string()));
const limit = z.optional(z.int().check(z.nonnegative()));

const schema = z.strictObject({
  replay: z.optional(z.strictObject({ exclude: patterns, maxFiles: limit, maxBytes: limit })),
  sidecars: patterns,
  caches: patterns,
  submodules: z.optional(z.enum(['local', 'fetch', 'none'])),
});

/** `checkout` is the top of the source checkout; a bare clone has none. */
export async function loadConfig(context: Context, checkout: string | null): Promise<Config> {
  const files = [join(context.home, 'config.yaml'), ...(checkout ? [join(checkout, '.coppice.yaml')] : [])];
  const layers = await Promise.all(files.map(readSettings));
  return resolveConfig([...layers, validate(context.overrides, "The provider's config")]);
}

async function readSettings(file: string): Promise<Settings> {
  const text = readIfPresent(file);
  if (text === undefined) return {};
  const { parse } = await import('yaml');
  let content: unknown;
  try {
    content = parse(text, { logLevel: 'error' });
  } catch (cause) {
    throw new CoppiceError('INVALID_CONFIG', `${file}: ${messageOf(cause)}`, {
      hint: 'Mend the YAML.',
      path: file,
      cause,
    });
  }
  return validate(content ?? {}, file);
}

function validate(content: unknown, origin: string): Settings {
  const result = schema.safeParse(content);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const key = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys : [])].join('.');
  throw new CoppiceError('INVALID_CONFIG', `${origin}: the setting "${key}" is unknown or has the wrong type.`, {
    hint: 'docs/settings.md lists the settings.',
  });
}
