// Coppice's entries among the hooks of a settings file.
import { fileURLToPath } from 'node:url';
import { invalidArgument, isPresent, shellWord } from '@coppice/core';
import { parseSettings, type Settings } from './file.ts';
import { add, remove } from './json-edit.ts';

/** The first argument of the hooks' command. Installed hooks have it, and are recognised by it, so it cannot change. */
const HOOK_WORD = '__claude-hook';

/** In seconds. Any hook that starts a run may have to install dependencies, and any that ends one runs `teardown`. */
const TIMEOUTS: Record<string, number> = {
  WorktreeCreate: 3600,
  WorktreeRemove: 3600,
  SessionStart: 3600,
  UserPromptSubmit: 3600,
  SubagentStart: 3600,
  SubagentStop: 60,
  // Without a timeout of its own it would get 1.5 seconds.
  SessionEnd: 60,
};

interface Entry {
  event: string;
  /** Its place in the event's list, and in that group's. */
  group: number;
  index: number;
  command: unknown;
  isOwn: boolean;
}

export function listEntries({ hooks = {} }: Settings): Entry[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap((inGroup, group) =>
      (inGroup.hooks ?? []).map(({ command }, index) => {
        const isOwn = typeof command === 'string' && command.includes(` ${HOOK_WORD}`);
        return { event, group, index, command, isOwn };
      }),
    ),
  );
}

/** Entries that are already right stay as they are, with any timeout that the user gave them. */
export function withHooks(original: string): string {
  const command = hookCommand();
  const own = listEntries(parseSettings(original)).filter(({ isOwn }) => isOwn);
  const events = own.map((entry) => (entry.command === command ? entry.event : ''));
  if (String(events.sort()) === String(Object.keys(TIMEOUTS).sort())) return original;

  let text = withoutHooks(original);
  for (const [event, timeout] of Object.entries(TIMEOUTS)) {
    const group = { hooks: [{ type: 'command', command, timeout }] };
    const { hooks } = parseSettings(text);
    if (!hooks) text = add(text, [], { [event]: [group] }, 'hooks');
    else text = hooks[event] ? add(text, ['hooks', event], group) : add(text, ['hooks'], [group], event);
  }
  return text;
}

/** A group, an event's list or `hooks` itself goes too if nothing else is in it. */
export function withoutHooks(text: string): string {
  const { hooks = {} } = parseSettings(text);
  const entry = listEntries({ hooks }).findLast(({ isOwn }) => isOwn);
  if (!entry) return text;
  const { event, group, index } = entry;
  const path = ['hooks', event, group, 'hooks', index];
  const groups = hooks[event] ?? [];
  const depth = groups[group]?.hooks?.length !== 1 ? 5 : groups.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1;
  return withoutHooks(remove(text, path.slice(0, depth)));
}

/** Names both programs in full, since the agent's PATH may have neither. */
function hookCommand(): string {
  // A program that bundles Coppice has no such file, and as CommonJS no URL.
  const script = import.meta.url && fileURLToPath(new URL('bin.cjs', import.meta.url));
  if (!script || !isPresent(script)) {
    const message = 'The hooks need the coppice command, and this copy of Coppice is bundled without it.';
    throw invalidArgument(message, 'Run `coppice claude install`, or leave coppice out of the bundle.');
  }
  const [runtime, program] = [process.execPath, script].map(shellWord);
  // Bun would otherwise load the project's .env and bunfig.toml into the hook.
  const flags = process.versions.bun ? ' --no-env-file --config=/dev/null' : '';
  // Claude Code quotes the whole command in every error, so this text must not read as the cause of another.
  const ifMoved = 'echo "No $1 or no $2: run coppice claude install again" >&2; exit 1';
  return `set -- ${runtime} ${program}; [ -x "$1" ] && [ -f "$2" ] && exec "$1"${flags} "$2" ${HOOK_WORD}; ${ifMoved}`;
}
