import type { Eventually, StatePool, Store } from '@x/registry';

const REPORTED: StatePool<true> = {
  name: 'reported',
  maxKeys: 10_000,
  ttlMs: 30 * 86_400_000,
  liveMs: 0,
  isState: (value) => value === true,
};

/** Gives a finding the first time that its key is seen, and nothing after that. */
export const reportOnce = <Finding>(store: Store, key: string, finding: Finding): Eventually<readonly Finding[]> =>
  store.step<true, Finding>(REPORTED, key, (reported) => ({ state: true, findings: reported ? [] : [finding] }));
