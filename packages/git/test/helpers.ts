import { silentLogger } from '@coppice/core';
import { type Git, scrubEnvironment } from '../src/index.ts';

export function gitAt({ path }: { path: string }): Git {
  return { cwd: path, env: scrubEnvironment(process.env), logger: silentLogger };
}
