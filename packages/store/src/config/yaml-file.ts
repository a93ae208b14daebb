import { messageOf, printable } from '@coppice/core';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { invalidFile } from './text-file.ts';

export interface YamlFile {
  content: unknown;
  /** The line of a key, or of its nearest parent that the file has. */
  lineOf(path: readonly PropertyKey[]): number;
}

const MOST_ALIASES = 100;
const HINT = 'Mend the YAML: indent with spaces, and quote a value that starts with *, !, { or @, or holds ": ".';
const NO_BREAK_HINT = 'The file has no-break spaces, as text from a web page often does. Make them plain spaces.';

export function parseYaml(file: string, text: string): YamlFile {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // The library's own check for repeated keys takes quadratic time.
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;
  const document = parseDocument(text, options);
  // An unquoted `!pattern` is only a warning to the library, and would be read as an empty value.
  const [fault] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (fault?.code === 'MULTIPLE_DOCS') {
    throw invalidFile(file, 'a second document starts here.', 'Remove this --- line.', lineAt(fault.pos[0]));
  }
  if (fault) {
    const hint = text.includes('\u00a0') ? NO_BREAK_HINT : HINT;
    throw invalidFile(file, `${printable(fault.message.slice(0, 200))}.`, hint, lineAt(fault.pos[0]));
  }
  checkNodes(document, (what, hint, node) => invalidFile(file, what, hint, lineAt(offsetOf(node))));
  try {
    const content: unknown = document.toJS({ maxAliasCount: MOST_ALIASES });
    return { content, lineOf: (path) => lineAt(findOffset(document.contents, path)) };
  } catch (error) {
    throw invalidFile(file, `${printable(messageOf(error))}.`, 'Write the values out, with fewer aliases.');
  }
}

/** Also keeps the spelling of numbers that would lose it, such as the version 3.10. */
function checkNodes(document: Document, refuse: (what: string, hint: string, node: unknown) => Error): void {
  let aliases = 0;
  visit(document, {
    Alias(_key, node) {
      if (++aliases > MOST_ALIASES) throw refuse('it has too many aliases.', 'Write the values out.', node);
      if (!node.resolve(document)) throw refuse(`*${printable(node.source)} is read as an alias.`, HINT, node);
    },
    Scalar(_key, node) {
      if (typeof node.value === 'number' && node.source !== String(node.value)) node.value = node.source;
    },
    Map(_key, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        const name = String(key);
        if (seen.has(name)) throw refuse(`"${printable(name)}" is set twice.`, 'Keep one of the two.', key);
        seen.add(name);
      }
    },
  });
}

function findOffset(node: unknown, [step, ...rest]: readonly PropertyKey[]): number {
  if (step === undefined) return offsetOf(node);
  if (isSeq(node)) return findOffset(node.items[Number(step)], rest);
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
  if (!pair) return offsetOf(node);
  return rest.length > 0 ? findOffset(pair.value, rest) : offsetOf(pair.key);
}

function offsetOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}
