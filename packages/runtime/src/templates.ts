import { CoppiceError, didYouMean, printable } from '@coppice/core';

export interface Template {
  name: string;
  template: string;
  /** The settings file or the option that it comes from. */
  origin: string;
}

const REFERENCE =
  /\$(?:\$|(?<bare>[A-Za-z_]\w*)|\{(?<braced>\w+)(?::-(?<fallback>(?:[^$}]|\$\$|\$\{[^{}]*\}|\$(?![${]))*))?\}|\{)/g;

/** Replaces `$NAME`, `${NAME}`, `${NAME:-fallback}` and `$$`. `uses` are the variables that went into the value. */
export function expandTemplate(
  { name, template, origin }: Template,
  known: Record<string, string>,
): { value: string; uses: string[] } {
  const uses: string[] = [];
  const refuse = (why: string): CoppiceError =>
    new CoppiceError('INVALID_CONFIG', `"env.${name}", from ${printable(origin)}, ${why}`, {
      hint: `Write \${NAME} for a variable, \${NAME:-text} for one that may be unset, and $$ for a dollar sign.`,
    });
  const expand = (match: string, bare?: string, braced?: string, fallback?: string): string => {
    if (match === '$$') return '$';
    const used = bare ?? braced;
    if (used === undefined) throw refuse(`has a \${ that is not followed by a variable's name and }.`);
    uses.push(used);
    const found = Object.hasOwn(known, used) ? known[used] : undefined;
    const text = fallback === undefined ? found : found || fallback.replace(REFERENCE, expand);
    if (text === undefined) throw refuse(`uses ${used}, which is not set.${didYouMean(used, Object.keys(known))}`);
    return text;
  };
  return { value: template.replace(REFERENCE, expand), uses };
}
