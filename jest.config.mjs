import { availableParallelism } from 'node:os';

// `npm test` leaves out the files named *.slow.test.ts, and `npm run test:slow` runs only those. Plain jest sees both.
const SUITES = {
  quick: { testPathIgnorePatterns: ['/node_modules/', '\\.slow\\.test\\.ts$'] },
  slow: { testMatch: ['**/test/**/*.slow.test.ts'] },
};

export default {
  roots: ['<rootDir>/packages', '<rootDir>/apps', '<rootDir>/test'],
  testMatch: ['**/test/**/*.test.ts'],
  ...SUITES[process.env.X_SUITE],
  modulePathIgnorePatterns: ['/dist/', '/peers/'],
  // Most tests wait for other processes, so two cores have room for two workers.
  maxWorkers: Math.max(2, availableParallelism() - 1),
  testTimeout: 60_000,
  transform: {
    '\\.ts$': [
      'ts-jest',
      {
        tsconfig: {
          module: 'commonjs',
          moduleResolution: 'bundler',
          target: 'es2023',
          isolatedModules: true,
          rootDir: '.',
        },
      },
    ],
  },
  moduleNameMapper: {
    '^@x/mcp-instrument/telemetry$': '<rootDir>/packages/mcp-instrument/src/telemetry/index.ts',
    '^@x/mcp-instrument/internal$': '<rootDir>/packages/mcp-instrument/src/internal.ts',
    '^@x/([^/]+)$': '<rootDir>/packages/$1/src/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
};
