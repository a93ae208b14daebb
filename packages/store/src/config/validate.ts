import { didYouMean, printable } from '@coppice/core';
import * as z from 'zod/mini';

export interface Fault {
  path: PropertyKey[];
  message: string;
  hint: string;
}

const HINT = 'docs/settings.md lists the settings.';
/** Deeper than any setting. An alias can make a mapping hold itself. */
const DEEPEST = 2;

/** Returns the content, or throws what `refuse` makes of its first fault. */
export function validate<T>(schema: z.ZodMiniType<T>, content: unknown, refuse: (fault: Fault) => Error): T {
  const result = schema.safeParse(withoutBlanks(content ?? {}, DEEPEST), { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key often explains the other faults.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  throw refuse(describeIssue(schema, narrow(issue)));
}

/** A key with nothing after it, as when its entries are commented out, is not set. */
function withoutBlanks(value: unknown, depth: number): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null && inner !== undefined);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutBlanks(inner, depth - 1)]));
}

function describeIssue(schema: z.ZodMiniType, issue: z.core.$ZodIssue): Fault {
  if (issue.code === 'unrecognized_keys') {
    const path = [...issue.path, ...issue.keys.slice(0, 1)];
    const known = listKeys(schema, []).map(nameOf);
    // The key may also be right and stand at the wrong depth.
    const misplaced = known.find((name) => name.split('.').at(-1) === issue.keys[0]);
    const suggestion = didYouMean(nameOf(path), known) || didYouMean(misplaced ?? '', known);
    return { path, message: `"${nameOf(path)}" is not a setting.${suggestion}`, hint: HINT };
  }
  const { path, input } = issue;
  const expected = (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message;
  const suggestion = suggestValue(issue);
  const subject = path.length > 0 ? `"${nameOf(path)}"` : 'the settings';
  return { path, message: `${subject} must be ${expected}, not ${describeValue(input)}.${suggestion}`, hint: HINT };
}

function suggestValue(issue: z.core.$ZodIssue): string {
  const { input } = issue;
  if (issue.code === 'invalid_value') return didYouMean(String(input), issue.values.map(String));
  if (input === null && typeof issue.path.at(-1) === 'number')
    return ' YAML reads a bare ~ as nothing: write "~" for your home.';
  const wantsNumber = issue.code === 'invalid_type' && issue.expected === 'number';
  return wantsNumber && typeof input === 'string' && /^\d/.test(input) ? ' Write plain digits, without quotes.' : '';
}

/** Of a list of commands that is wrong, the entry that is at fault. */
function narrow(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const inner =
    issue.code === 'invalid_union' &&
    issue.errors.flat().find(({ path, code }) => path.length > 0 || code === 'unrecognized_keys');
  return inner ? narrow({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function listKeys(schema: z.core.$ZodType, path: string[]): string[][] {
  if (schema instanceof z.ZodMiniOptional) return listKeys(schema.def.innerType, path);
  if (schema instanceof z.ZodMiniUnion) return schema.def.options.flatMap((option) => listKeys(option, path));
  if (!(schema instanceof z.ZodMiniObject)) return [];
  return Object.entries(schema.shape).flatMap(([key, inner]) => [[...path, key], ...listKeys(inner, [...path, key])]);
}

function nameOf(path: readonly PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, 60)}`));
  return printable(steps.join('').slice(1));
}

function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'this list' : 'this mapping';
  return typeof value === 'string' ? `"${printable(value.slice(0, 60))}"` : String(value);
}
