import { spawnSync } from 'node:child_process';

/** Like `describe`, but where `program` is missing it says what it skips. With REQUIRE_PROGRAMS set it fails instead. */
export function describeWith(program: string, title: string, tests: () => void) {
  if (!spawnSync(program, ['--version']).error) return describe(title, tests);
  if (process.env.REQUIRE_PROGRAMS) throw new Error(`${program} is not installed.`);
  process.stderr.write(`SKIPPED, because ${program} is not installed: ${title}\n`);
  describe.skip(title, tests);
}

/** The path of Node 22.15 or later, which OpenTelemetry SDK 3 and the conformance suite need. */
export const NODE22 = process.env.NODE22 ?? (parseInt(process.versions.node) >= 22 ? process.execPath : 'node22');

/** The path of a Python that has the `mcp` package. */
export const MCP_PYTHON = process.env.MCP_PYTHON ?? 'mcp-python';
