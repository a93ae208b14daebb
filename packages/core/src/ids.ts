import { createHash } from 'node:crypto';
import { customAlphabet } from 'nanoid';

export const randomId: () => string = customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 10);

/** A short file name that people can read and that differs whenever `identity` does, even where case is folded. */
export function nameWithHash(label: string, identity: string = label): string {
  const slug = label
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 24)
    .replace(/^-|-$/g, '');
  return `${slug || 'x'}-${createHash('sha256').update(identity).digest('hex').slice(0, 10)}`;
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url');
}
