import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist', 'artifacts', '**/.turbo'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{packages,apps}/*/src/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['apps/viewer/src/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { project: './apps/viewer/tsconfig.json' } },
  },
  { files: ['packages/*/src/**'], ignores: ['**/platform/web/**'], rules: { 'no-console': 'error' } },
  {
    files: ['**/test/**/*.ts'],
    extends: [ts.configs.recommended],
    languageOptions: { globals: globals.jest },
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-require-imports': 'off' },
  },
);
