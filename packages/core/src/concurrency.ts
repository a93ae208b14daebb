import pMap from 'p-map';

/** Like Promise.all, but lets every task end before it rejects, so that none outlives the clean-up. */
export async function allOf<const T extends readonly unknown[]>(
  tasks: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

/** After a failure it starts no more tasks, and rejects with that failure once those under way have ended. */
export async function mapLimited<T, R>(items: readonly T[], limit: number, map: (item: T) => Promise<R>): Promise<R[]> {
  const started: Promise<R>[] = [];
  const start = (item: T): Promise<R> => {
    const task = map(item);
    started.push(task);
    return task;
  };
  return pMap(items, start, { concurrency: limit }).finally(() => Promise.allSettled(started));
}

/** Concurrent callers with the same key share one read. One that is already under way is not shared: it may be stale. */
export function shareReads<T>(): (key: string, read: () => Promise<T>) => Promise<T> {
  const running = new Map<string, Promise<unknown>>();
  const waiting = new Map<string, Promise<T>>();
  const begin = (key: string, read: () => Promise<T>): Promise<T> => {
    const result = read();
    const forget = (): boolean => running.delete(key);
    running.set(key, result.then(forget, forget));
    waiting.delete(key);
    return result;
  };
  return (key, read) => {
    const next = waiting.get(key) ?? running.get(key)?.then(() => begin(key, read));
    if (next) waiting.set(key, next);
    return next ?? begin(key, read);
  };
}
