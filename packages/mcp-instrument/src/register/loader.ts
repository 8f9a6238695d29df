// A module loader hook. import-in-the-middle would do, but two copies of it take each other's modules,
// and a host with its own OpenTelemetry set-up already has one.
import type { LoadHook } from 'node:module';

/** Names the global symbol under which the main thread waits for SDK modules. */
export const ON_LOAD = '@x/mcp-instrument/register/1';

const SDK_MODULE = /\/@modelcontextprotocol\/(sdk\/dist\/(esm\/)?server\/(index|mcp)\.js|server\/dist\/index\.mjs)$/;

/** Ends each SDK server module with a line that hands over its exports. No existing line moves. */
export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  if (loaded.format !== 'module' || !loaded.source || !SDK_MODULE.test(url)) return loaded;
  const source = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  const handOver = `import * as $self from ${JSON.stringify(url)}; globalThis[Symbol.for('${ON_LOAD}')]?.($self);`;
  return { ...loaded, source: `${source}\n${handOver}` };
};
