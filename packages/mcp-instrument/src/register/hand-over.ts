// import-in-the-middle would do this, but two copies of it take each other's modules, and a host with its own
// OpenTelemetry set-up already has one.
import type { LoadFnOutput } from 'node:module';

/** Names the global symbol under which the main thread waits for SDK modules. */
export const ON_LOAD = '@x/mcp-instrument/register/1';

const ES_MODULE = /\/@modelcontextprotocol\/(sdk\/dist\/(esm\/)?server\/(index|mcp)\.js|server\/dist\/index\.mjs)$/;
const COMMONJS_MODULE = /\/@modelcontextprotocol\/(sdk\/dist\/cjs\/server\/(index|mcp)\.js|server\/dist\/index\.cjs)$/;
const CALLBACK = `globalThis[Symbol.for('${ON_LOAD}')]?.`;

function lastLine(url: string, { format }: LoadFnOutput): string | undefined {
  if (COMMONJS_MODULE.test(url)) return `;${CALLBACK}(module.exports);`;
  if (format !== 'module' || !ES_MODULE.test(url)) return undefined;
  return `import * as $self from ${JSON.stringify(url)}; ${CALLBACK}($self);`;
}

/** Ends each SDK server module with a line that hands over its exports. No existing line moves. */
export function withHandOver(url: string, loaded: LoadFnOutput): LoadFnOutput {
  const line = lastLine(url, loaded);
  if (!line || !loaded.source) return loaded;
  const source = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: `${source}\n${line}` };
}
