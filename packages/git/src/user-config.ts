import { type Git, readFields } from './run.ts';

/** The user's own config as it applies in this checkout, with its includes resolved. */
export async function readUserConfig(git: Git): Promise<[string, string][]> {
  const fields = await readFields(git, ['config', '--list', '--show-scope', '-z'], { asUser: true });
  return fields.flatMap((field, at): [string, string][] => {
    if (at % 2 === 0 || fields[at - 1] !== 'global' || /^include(if)?\./.test(field)) return [];
    const [key = '', ...lines] = field.split('\n');
    return [[key, lines.length === 0 ? 'true' : lines.join('\n')]];
  });
}

/** The text of a config file with these entries, in this order. */
export function formatConfig(entries: readonly (readonly [string, string])[]): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return entries
    .map(([key, value]) => {
      const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/s.exec(key) ?? [];
      return `[${section}${subsection === undefined ? '' : ` ${quote(subsection)}`}]\n\t${name} = ${quote(value)}\n`;
    })
    .join('');
}
