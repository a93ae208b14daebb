import type { BranchInfo } from '@coppice/provider';
import type { Argument, Command, Option } from 'commander';

export interface Candidate {
  word: string;
  description: string;
}

/** Either words to choose from, or a kind of word that the shell completes itself. */
export type Completion = Candidate[] | 'programs' | 'folders' | 'files';

/** `repo` is the value of --cwd. */
export type ListBranches = (repo: string | undefined) => Promise<BranchInfo[]>;

/** The state of parsing after the words before the cursor. */
interface Position {
  command: Command;
  operands: number;
  optionsEnded: boolean;
  /** The option that may still take a value. */
  open: Option | undefined;
  repo: string | undefined;
}

const OWN: BranchInfo['kind'][] = ['worktree', 'delivered'];
const BRANCHES_OF_OPTION: Record<string, BranchInfo['kind'][]> = {
  '--against': [...OWN, 'local'],
  '--branch': [...OWN, 'local'],
  '--fork': OWN,
  '--from': [...OWN, 'local', 'remote'],
  '--onto': [...OWN, 'local', 'remote'],
  '--base': [...OWN, 'local', 'remote'],
};
const NEEDS_A_WORKTREE = ['checkpoint', 'exec', 'path', 'release', 'renew', 'restore'];

/** Completes the last of `words` from commander's own definitions, so a new command or flag needs nothing here. */
export async function complete(program: Command, words: readonly string[], list: ListBranches): Promise<Completion> {
  const typed = words.at(-1) ?? '';
  const position = parseWords(program, words.slice(0, -1));
  const found = await findCandidates(position, typed, list);
  return typeof found === 'string' ? found : found.filter(({ word }) => word.startsWith(typed));
}

function parseWords(program: Command, words: readonly string[]): Position {
  const at: Position = { command: program, operands: 0, optionsEnded: false, open: undefined, repo: undefined };
  for (const word of words) {
    const { open } = at;
    at.open = undefined;
    if (open && (open.required || !word.startsWith('-'))) {
      if (open.long === '--cwd') at.repo = word;
    } else if (at.optionsEnded || !word.startsWith('-')) {
      const inner = at.command.commands.find((command) => command.name() === word);
      if (inner) at.command = inner;
      // `help` is completed as the program is.
      else if (at.command !== program) at.operands++;
      // The words after the program to run are that program's.
      at.optionsEnded ||= at.operands > 0 && argumentAt(at.command, at.operands - 1)?.name() === 'command';
    } else if (word === '--') {
      at.optionsEnded = true;
    } else {
      if (word.startsWith('--cwd=')) at.repo = word.slice('--cwd='.length);
      at.open = findValueOption(at.command, word);
    }
  }
  return at;
}

async function findCandidates(position: Position, typed: string, list: ListBranches): Promise<Completion> {
  const { command, open, operands, optionsEnded, repo } = position;
  const branches = async (kinds: readonly BranchInfo['kind'][]): Promise<Candidate[]> =>
    (await list(repo)).flatMap(({ name, kind }) => (kinds.includes(kind) ? [{ word: name, description: kind }] : []));
  const valuesOf = async ({ long = '', flags, argChoices }: Option): Promise<Completion> => {
    const kinds = BRANCHES_OF_OPTION[long];
    if (kinds) return branches(kinds);
    if (long === '--push' || long === '--remote')
      return withoutDescriptions((await branches(['remote'])).map(({ word }) => word.replace(/\/.*/, '')));
    return flags.includes('<dir>') ? 'folders' : withoutDescriptions(argChoices ?? []);
  };
  if (open && (open.required || !typed.startsWith('-'))) return valuesOf(open);

  const help = command.createHelp();
  if (!optionsEnded && typed.startsWith('-')) {
    const joined = typed.includes('=') && findValueOption(command, typed.replace(/=.*/, ''));
    if (!joined)
      return help
        .visibleOptions(command)
        .flatMap(({ long, description }) => (long ? [{ word: long, description }] : []));
    const values = await valuesOf(joined);
    return typeof values === 'string'
      ? values
      : values.map((value) => ({ ...value, word: `${joined.long}=${value.word}` }));
  }
  if (command.commands.length > 0) {
    return help
      .visibleCommands(command)
      .map((inner) => ({ word: inner.name(), description: help.subcommandDescription(inner) }));
  }
  const argument = argumentAt(command, operands);
  if (argument?.name() === 'command') return argument === command.registeredArguments[operands] ? 'programs' : 'files';
  if (argument?.name().startsWith('branch')) {
    if (/^[./~]/.test(typed)) return 'folders';
    return branches(NEEDS_A_WORKTREE.includes(command.name()) ? ['worktree'] : OWN);
  }
  return argument?.variadic ? 'files' : withoutDescriptions(argument?.argChoices ?? []);
}

function argumentAt({ registeredArguments }: Command, at: number): Argument | undefined {
  return registeredArguments[at] ?? registeredArguments.find(({ variadic }) => variadic);
}

function findValueOption({ options }: Command, flag: string): Option | undefined {
  return options.find(({ long, short, required, optional }) => (required || optional) && [long, short].includes(flag));
}

function withoutDescriptions(words: readonly string[]): Candidate[] {
  return [...new Set(words)].map((word) => ({ word, description: '' }));
}
