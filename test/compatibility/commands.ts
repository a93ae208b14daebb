// The command line, as the built command's help shows it.
import { coppice, PROJECT } from '../../fixtures/index.ts';

export interface CommandHelp {
  /** Empty for the program itself. */
  name: string;
  /** Such as `<value>` or `[value...]`. What a value is called is no part of the interface. */
  operands: string[];
  /** Such as `-b, --branch <value>`. */
  flags: string[];
}

let known: CommandHelp[] | undefined;

export async function readCommands(): Promise<CommandHelp[]> {
  if (known) return known;
  const top = await helpOf();
  const names = termsUnder('(?!Options|Examples).+', top).map((term) => term.replace(/ .*/, ''));
  const commands = [describe('', top)];
  for (const name of names.filter((other) => other !== 'help')) commands.push(describe(name, await helpOf(name)));
  known = commands;
  return known;
}

async function helpOf(...command: string[]): Promise<string> {
  return (await coppice({ path: PROJECT }, ...command, '--help')).stdout;
}

function describe(name: string, help: string): CommandHelp {
  const unnamed = (text: string) => text.replace(/([<[])[^<>[\]]+?(\.\.\.)?([>\]])/g, '$1value$2$3');
  const usage = unnamed(help.slice(0, help.indexOf('\n')).replace(' [options]', ''));
  return { name, operands: usage.match(/\[.*?\]|<.*?>/g) ?? [], flags: termsUnder('Options', help).map(unnamed) };
}

/** `heading` is a pattern. */
function termsUnder(heading: string, help: string): string[] {
  const sections = [...help.matchAll(new RegExp(`^${heading}:\\n((?: .*\\n)+)`, 'gm'))];
  return sections.flatMap(([, section]) => section.match(/(?<=^ {2})\S.*?(?= {2}|$)/gm) ?? []);
}
