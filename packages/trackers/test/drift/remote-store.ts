import type { Store } from '@x/registry';

/** A store that behaves like one in another process: it answers later, keeps only JSON, and can be made to fail. */
export function remoteStore(initial = {}) {
  const values = new Map(Object.entries(initial).map(([key, value]) => [key, JSON.stringify(value)]));
  const remote = {
    values,
    steps: 0,
    writes: 0,
    /** Steps past this count get no answer. */
    answersUntil: Infinity,
    text: () => [...values.values()].join(),
    async step(pool, key, step) {
      await Promise.resolve();
      if (++remote.steps > remote.answersUntil) return [];
      const name = `${pool.name}:${key}`;
      const parsed = values.has(name) ? JSON.parse(values.get(name)) : undefined;
      const before = pool.isState(parsed) ? parsed : undefined;
      const { state, findings } = step(before);
      if (state === before) return findings;
      remote.writes++;
      if (state === undefined) values.delete(name);
      else values.set(name, JSON.stringify(state));
      return findings;
    },
  };
  return remote as typeof remote & Store;
}
