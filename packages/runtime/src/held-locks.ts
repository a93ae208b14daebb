// Code and commands that run under a shared lock carry its token, and so can take that lock again.
import { AsyncLocalStorage } from 'node:async_hooks';

const VARIABLE = 'COPPICE_LOCKS';
const tokens = new AsyncLocalStorage<string[]>();

export function heldTokens(): string[] {
  return tokens.getStore() ?? process.env[VARIABLE]?.split(',').filter(Boolean) ?? [];
}

export function withToken<T>(token: string, step: () => T): T {
  return tokens.run([...heldTokens(), token], step);
}

/** What tells a child process of the locks that are held. */
export function lockVariables(): Record<string, string> {
  return heldTokens().length > 0 ? { [VARIABLE]: heldTokens().join(',') } : {};
}
