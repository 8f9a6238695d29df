const source = (name) => `^packages/${name}/src/`;
const npm = (name) => `(^|/node_modules/)${name}(/|$)`;

/** Files under `from` may import their own package and what is listed, and nothing else. */
const only = (name, from, allowed, except = []) => ({
  name,
  severity: 'error',
  from: { path: from, pathNot: except },
  to: { pathNot: [from.slice(0, from.indexOf('/src/') + 5), ...allowed] },
});

/** Files under `from` may not import those under `to`. */
const never = (name, from, to, except = []) => ({
  name,
  severity: 'error',
  from: { path: from, pathNot: except },
  to: { path: to },
});

const SIBLINGS = '^packages/(fingerprint|registry|trackers|otel-attributes)/src/index\\.ts$';
const UMBRELLA = source('mcp-instrument');
const EXPORT = `${UMBRELLA}(telemetry/|register/|platform/(web/)?(sender|signals/|exit|runtime|load-sdk|context-manager))`;
const BUILT_IN = '^(node:)?[a-z_]+(/promises)?$';

export default {
  forbidden: [
    only('fingerprint', source('fingerprint'), [BUILT_IN, npm('@noble/hashes')]),
    only('registry', source('registry'), [BUILT_IN, npm('(lru-cache|@noble/hashes)')]),
    only('trackers', source('trackers'), [BUILT_IN, `${source('registry')}index`, npm('@pydantic/genai-prices')]),
    only('otel-attributes', source('otel-attributes'), [
      `${source('fingerprint')}index`,
      npm('@opentelemetry/(api|semantic-conventions)'),
    ]),
    only(
      'umbrella',
      UMBRELLA,
      [BUILT_IN, SIBLINGS, 'package\\.json$', npm('(@opentelemetry/api(-logs)?|env-paths)')],
      [EXPORT],
    ),
    only('export', EXPORT, [BUILT_IN, SIBLINGS, npm('(@opentelemetry/[^/]+|@grpc/grpc-js|require-in-the-middle)')]),
    {
      name: 'fingerprint-types-only',
      severity: 'error',
      from: { path: source('otel-attributes') },
      to: { path: source('fingerprint'), dependencyTypesNot: ['type-only'] },
    },
    { name: 'stable-conventions-only', severity: 'error', from: {}, to: { path: 'semantic-conventions/.*incubating' } },
    never('no-export-in-main-entry', UMBRELLA, EXPORT, [EXPORT, `${UMBRELLA}internal`]),
    never('node-only-in-platform', '^packages/[^/]+/src/', BUILT_IN, [EXPORT, '/src/platform/']),
    never('tap-comes-first', `${UMBRELLA}tap/`, `${UMBRELLA}(analyse|sinks|report)/`),
    never('wire-knows-no-sdk', `${UMBRELLA}tap/wire/`, `${UMBRELLA}tap/sdk/`),
    never('analyse-knows-no-sdk-or-sink', `${UMBRELLA}analyse/`, `${UMBRELLA}(tap/sdk|sinks|report)/`),
    never('sinks-get-only-the-record', `${UMBRELLA}(sinks|report)/`, `${UMBRELLA}(analyse/|tap/|config|monitor)`),
    {
      name: 'demo-uses-the-umbrella',
      severity: 'error',
      from: { path: '^apps/demo' },
      to: { path: '^packages/', pathNot: `${UMBRELLA}(index|internal)` },
    },
    {
      name: 'cli-uses-the-umbrella',
      severity: 'error',
      from: { path: '^apps/cli' },
      to: { path: '^packages/', pathNot: `${UMBRELLA}(index|internal)` },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    exclude: '^(packages|apps)/[^/]+/(dist|test|peers|fixtures)/',
    doNotFollow: 'node_modules',
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
