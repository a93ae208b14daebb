/** One of Coppice's options, as commander describes it. */
export interface OwnOption {
  long?: string | undefined;
  short?: string | undefined;
  /** Whether it needs a value. */
  required: boolean;
  /** Whether it may have one. */
  optional: boolean;
}

/** One of Archon's options with its value, or an operand. */
export interface Argument {
  /** As typed. */
  words: string[];
  option?: string;
  value?: string | undefined;
}

export interface CommandLine {
  /** Coppice's options, for its own parser. */
  own: string[];
  theirs: Argument[];
  operands: string[];
}

/** Archon's options that take the next word, which is then neither an operand nor one of Coppice's options. */
const WITH_VALUE = new Set(
  'workflow-source input conversation-id comment reason text stubs stubs-init status limit workflow run-id type data port scope node effort'
    .split(' ')
    .map((name) => `--${name}`),
);

const ALIASES = new Map([['--from-branch', '--from']]);

/** Takes Coppice's options out of a command line that is meant for Archon, wherever they stand before `--`. */
export function splitArguments(words: readonly string[], options: readonly OwnOption[]): CommandLine {
  const line: CommandLine = { own: [], theirs: [], operands: [] };
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') {
      line.theirs.push({ words: [word, ...rest], option: word });
      line.operands.push(...rest);
      break;
    }
    const { name, inline } = readOption(word);
    const own = options.find(({ long, short }) => name !== undefined && (name === long || name === short));
    const next =
      inline === undefined && (own ? takesNext(own, rest[0], line) : WITH_VALUE.has(word)) ? rest.splice(0, 1) : [];
    const value = inline ?? next[0];
    if (own) line.own.push(value === undefined ? `${name}` : `${own.long ?? own.short}=${value}`);
    else line.theirs.push({ words: [word, ...next], option: name, value });
    if (name === undefined) line.operands.push(word);
  }
  return line;
}

export function hasOption({ theirs }: CommandLine, ...names: string[]): boolean {
  return theirs.some(({ option }) => option !== undefined && names.includes(option));
}

/** An optional value is one word, and is never the workflow's name or the run's id. */
function takesNext({ required, optional }: OwnOption, next: string | undefined, { operands }: CommandLine): boolean {
  return required || (optional && operands.length >= 3 && /^[^-\s]\S*$/.test(next ?? ''));
}

function readOption(word: string): { name?: string; inline?: string | undefined } {
  const [, name, inline] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? /^(-[a-z])(.+)?$/is.exec(word) ?? [];
  return name === undefined ? {} : { name: ALIASES.get(name) ?? name, inline };
}
