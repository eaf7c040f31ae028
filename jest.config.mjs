export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' }, module: { type: 'commonjs', ignoreDynamic: true } }],
  },
  globalSetup: '<rootDir>/test/support/start-services.cjs',
  globalTeardown: '<rootDir>/test/support/stop-services.cjs',
  testTimeout: 120_000,
  maxWorkers: 2,
};
