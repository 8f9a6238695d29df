import { trackDrift } from '../../src/drift/index.js';
import { remoteStore } from './remote-store.js';

export const DAY = 86_400_000;
export const tool = (name, type = 'string', description?) => ({
  name,
  description,
  inputSchema: { type: 'object', properties: { id: { type } } },
});
export const tools = (names) => [...names].map((name) => tool(name));
export const times = (count) => [...Array(count).keys()];

/** The drift tracker on a remote store and a clock of its own, with short ways to show it listings. */
export function tracker(initial?) {
  const store = remoteStore(initial);
  const clock = { now: 100 * DAY };
  const find = (listed, more?) =>
    trackDrift(store, { namespace: 'k', view: 'v', tools: listed, complete: true, ...more }, clock.now);
  const list = async (listed, more?) => (await find(listed, more)).map((drift) => `${drift.tool} ${drift.type}`);
  const page = (listed, cursor, nextCursor, more?) =>
    list(listed, { complete: false, page: { cursor, nextCursor }, ...more });
  const user = (name, listed, started = 1) => list(listed, { view: name, cohort: { view: 'all', started } });
  return { store, clock, find, list, page, user };
}
