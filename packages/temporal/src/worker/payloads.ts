// Temporal stores every result and failure in the workflow's history, and limits the size of both.

const MAX_CHARACTERS = 8192;
const MAX_ITEMS = 50;

/** A copy of a result with the end of each long text, and the start of each long list. */
export function bounded<T>(result: T): T {
  return JSON.parse(JSON.stringify(result), (_key, value: unknown) => {
    if (typeof value === 'string') return tail(value);
    return Array.isArray(value) ? value.slice(0, MAX_ITEMS) : value;
  });
}

export function isTooLong(text: string): boolean {
  return text.length > MAX_CHARACTERS;
}

function tail(text: string): string {
  // The cut may fall inside a surrogate pair.
  return isTooLong(text) ? text.slice(-MAX_CHARACTERS).replace(/^[\udc00-\udfff]/, '') : text;
}
