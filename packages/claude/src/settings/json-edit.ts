// Edits JSON as text, so that all else in a file stays as its owner wrote it. `remove` exactly undoes `add`.
// The package's main file loads its parts in a way that cannot be bundled.
import { type Node, parseTree } from 'jsonc-parser/lib/esm/main.js';

export type JsonPath = readonly (string | number)[];

/** Appends to the array at `path`, or with `key` to the object there. */
export function add(text: string, path: JsonPath, value: unknown, key?: string): string {
  const parent = findNode(text, path);
  const last = parent.children?.at(-1);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const isOneLine = !text.trim().includes('\n') && (path.length > 0 || last !== undefined);
  const step = isOneLine ? '' : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
  const lineStart = (depth: number): string => (isOneLine ? '' : lineEnd + step.repeat(depth));
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${isOneLine ? '' : ' '}`;
  const member = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', lineStart(path.length + 1));
  return last
    ? splice(text, endOf(last), endOf(last), `,${member}`)
    : splice(text, parent.offset + 1, endOf(parent) - 1, member + lineStart(path.length));
}

export function remove(text: string, path: JsonPath): string {
  const parent = findNode(text, path.slice(0, -1));
  const node = findNode(text, path);
  const member = parent.type === 'object' ? (node.parent ?? node) : node;
  const members = parent.children ?? [];
  const at = members.findIndex(({ offset }) => offset === member.offset);
  const [before, after] = [members[at - 1], members[at + 1]];
  if (before) return splice(text, endOf(before), endOf(member));
  return after ? splice(text, member.offset, after.offset) : splice(text, parent.offset + 1, endOf(parent) - 1);
}

/** Of two members with one name the last counts, as for `JSON.parse`. */
function findNode(text: string, path: JsonPath): Node {
  const child = (parent: Node | undefined, step: string | number): Node | undefined =>
    typeof step === 'number'
      ? parent?.children?.[step]
      : parent?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
  const node = path.reduce(child, parseTree(text));
  if (!node) throw new Error(`The settings have no ${path.join('.')}.`);
  return node;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, from: number, to: number, inserted = ''): string {
  return text.slice(0, from) + inserted + text.slice(to);
}
