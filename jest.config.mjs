export default {
  roots: ['<rootDir>/packages', '<rootDir>/apps', '<rootDir>/test'],
  testMatch: ['**/test/**/*.test.ts'],
  modulePathIgnorePatterns: ['/dist/', '/peers/'],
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
