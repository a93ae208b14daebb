/** Like Promise.all, but lets every task end before it rejects, so that none outlives the clean-up. */
export async function allOf<const T extends readonly unknown[]>(
  tasks: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

export async function mapLimited<T, R>(items: readonly T[], limit: number, map: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [at, item] of queue) results[at] = await map(item);
  };
  await allOf(Array.from({ length: Math.min(limit, items.length) }, work));
  return results;
}

/** Lets calls with the same key share one `look`, but never one that began before they were made. */
export function shareLooks<T>(): (key: string, look: () => Promise<T>) => Promise<T> {
  const running = new Map<string, Promise<unknown>>();
  const waiting = new Map<string, Promise<T>>();
  const begin = (key: string, look: () => Promise<T>): Promise<T> => {
    const result = look();
    const forget = (): boolean => running.delete(key);
    running.set(key, result.then(forget, forget));
    waiting.delete(key);
    return result;
  };
  return (key, look) => {
    const next = waiting.get(key) ?? running.get(key)?.then(() => begin(key, look));
    if (next) waiting.set(key, next);
    return next ?? begin(key, look);
  };
}
