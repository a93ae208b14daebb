const RULES: [RegExp, string][] = [
  [/^$/, 'it is empty'],
  [/^-/, 'it starts with a dash'],
  [/^(HEAD|@)$/, 'git reads it as the current commit'],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what git forbids
  [/[\x00-\x20\x7f]/, 'it has a space or a control character'],
  [/[~^:?*[\\]/, 'it has one of ~ ^ : ? * [ \\'],
  [/\.\.|@\{/, 'it has .. or @{'],
  [/^\/|\/$|\/\//, 'it starts or ends with a slash, or has two in a row'],
  [/(^|\/)\.|\.$/, 'it ends with a dot, or has a part that starts with one'],
  [/\.lock(\/|$)/, 'a part of it ends with .lock'],
  [/\p{Cs}/u, 'it is not valid Unicode'],
];

/** Why git would not take `name` for a branch, by the rules of git-check-ref-format(1); undefined if it would. */
export function findBranchNameFault(name: string): string | undefined {
  return RULES.find(([pattern]) => pattern.test(name))?.[1];
}
