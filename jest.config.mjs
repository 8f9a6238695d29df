import { availableParallelism } from 'node:os';

// `npm test` leaves out the files named *.slow.test.ts, and `npm run test:slow` runs only those. Plain jest sees both.
const SUITES = {
  quick: { testPathIgnorePatterns: ['/node_modules/', '\\.slow\\.test\\.ts$'], testTimeout: 120_000 },
  slow: { testMatch: ['**/test/**/*.slow.test.ts'] },
};

export default {
  roots: ['<rootDir>/packages', '<rootDir>/apps', '<rootDir>/test'],
  testMatch: ['**/test/**/*.test.ts'],
  modulePathIgnorePatterns: ['/dist/', '/peers/'],
  // Many tests wait for a timer or another process, and an extra worker fills those gaps.
  maxWorkers: availableParallelism() + 1,
  // Only a test that hangs should reach this, however busy the machine is.
  testTimeout: 300_000,
  reporters: ['default', '<rootDir>/test/runner/progress.mjs'],
  // Reading a global is slow in jest's sandbox. These are passed to each module as local names.
  sandboxInjectedGlobals: ['Array', 'JSON', 'Map', 'Math', 'Number', 'Object', 'Promise', 'Set', 'String', 'Symbol'],
  transform: { '\\.ts$': '<rootDir>/test/runner/transform.mjs' },
  moduleNameMapper: {
    '^@x/mcp-instrument/telemetry$': '<rootDir>/packages/mcp-instrument/src/telemetry/index.ts',
    '^@x/mcp-instrument/internal$': '<rootDir>/packages/mcp-instrument/src/internal.ts',
    '^@x/([^/]+)$': '<rootDir>/packages/$1/src/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  ...SUITES[process.env.X_SUITE],
};
