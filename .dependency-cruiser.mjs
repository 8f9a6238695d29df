const source = (name) => `^packages/${name}/src/`;
const npm = (name) => `(^|/node_modules/)${name}(/|$)`;

/** Files under `from` may import their own package and what is listed, and nothing else. */
const only = (name, from, allowed, except = []) => ({
  name,
  severity: 'error',
  from: { path: from, pathNot: except },
  to: { pathNot: [from.slice(0, from.indexOf('/src/') + 5), ...allowed] },
});

const SIBLINGS = '^packages/(fingerprint|registry|trackers|otel-attributes)/src/index\\.ts$';
const UMBRELLA = source('mcp-instrument');
const EXPORT = `${UMBRELLA}(telemetry|register)/`;
const BUILT_IN = '^(node:)?[a-z_]+(/promises)?$';

export default {
  forbidden: [
    only('fingerprint', source('fingerprint'), ['^(node:)?crypto$']),
    only('registry', source('registry'), ['^(node:)?crypto$', npm('lru-cache')]),
    only('trackers', source('trackers'), [
      '^(node:)?(crypto|querystring)$',
      `${source('registry')}index`,
      npm('@pydantic/genai-prices'),
    ]),
    only('otel-attributes', source('otel-attributes'), [
      `${source('fingerprint')}index`,
      npm('@opentelemetry/(api|semantic-conventions)'),
    ]),
    only('umbrella', UMBRELLA, ['^(node:)?crypto$', SIBLINGS, npm('@opentelemetry/api(-logs)?')], [EXPORT]),
    only('export', EXPORT, [BUILT_IN, SIBLINGS, npm('(@opentelemetry/[^/]+|@grpc/grpc-js|require-in-the-middle)')]),
    {
      name: 'fingerprint-types-only',
      severity: 'error',
      from: { path: source('otel-attributes') },
      to: { path: source('fingerprint'), dependencyTypesNot: ['type-only'] },
    },
    { name: 'stable-conventions-only', severity: 'error', from: {}, to: { path: 'semantic-conventions/.*incubating' } },
    {
      name: 'no-export-in-main-entry',
      severity: 'error',
      from: { path: UMBRELLA, pathNot: EXPORT },
      to: { path: EXPORT },
    },
    {
      name: 'tap-comes-first',
      severity: 'error',
      from: { path: `${UMBRELLA}tap/` },
      to: { path: `${UMBRELLA}(analyse|emit)/` },
    },
    {
      name: 'emit-comes-last',
      severity: 'error',
      from: { path: `${UMBRELLA}analyse/` },
      to: { path: `${UMBRELLA}emit/` },
    },
    {
      name: 'demo-uses-the-umbrella',
      severity: 'error',
      from: { path: '^apps/demo' },
      to: { path: '^packages/', pathNot: `${UMBRELLA}index` },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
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
