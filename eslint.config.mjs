import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import ts from 'typescript-eslint';
import { LAYERS } from './scripts/lint/layers.mjs';
import { tableOwners } from './scripts/lint/table-owners.mjs';

const src = (...names) => names.map((name) => `./src/${name}`);
const waysIn = src('relay', 'api', 'cli', 'console', 'roles');
const layers = src(...Object.keys(LAYERS));
const temporalCode = ['./workflows', './activities'];

const directions = [
  ...layers.map((target, index) => ({
    target,
    from: [...layers.slice(index + 1), ...waysIn, ...temporalCode, ...src('local', 'simulator')],
  })),
  { target: src('local', 'simulator'), from: [...layers.slice(1), ...waysIn, ...temporalCode] },
  { target: src('local'), from: src('simulator') },
  { target: src('simulator'), from: src('local') },
  { target: [...src('relay', 'api'), ...temporalCode], from: src('cli', 'local', 'simulator', 'roles') },
];

/** From a file this many folders deep in the console, one more step up leaves it. */
const consoleTakesOnlyTypes = (depth) => ({
  files: [`src/console/${'*/'.repeat(depth)}*.{ts,tsx}`],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./){${depth + 1}}`,
            allowTypeImports: true,
            message: 'The console takes only types from the server.',
          },
        ],
      },
    ],
  },
});

export default ts.config(
  { ignores: ['dist'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: globals.node },
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/resolver-next': [
        createNodeResolver({ extensions: ['.ts', '.tsx', '.js'], extensionAlias: { '.js': ['.ts', '.js'] } }),
      ],
    },
    rules: {
      eqeqeq: 'error',
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { zones: directions }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['worker.ts', '{src,workflows,activities,bench}/**/*.ts'],
    ignores: ['src/console/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    files: ['worker.ts', '{src,activities}/**/*.ts'],
    ignores: ['src/telnyx/**', 'src/simulator/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^telnyx(/|$)', message: 'Wire shapes end in src/telnyx.' }] },
      ],
    },
  },
  {
    files: ['worker.ts', '{src,activities}/**/*.ts'],
    plugins: { ringtrue: { rules: { 'table-owners': tableOwners } } },
    rules: { 'ringtrue/table-owners': 'error' },
  },
  {
    files: ['workflows/**/*.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^(?!\\./|@temporalio/(workflow|common)$|\\.\\./src/platform/workflow-names$)',
              allowTypeImports: true,
              message: 'Workflows import only pure modules, and activities as types.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['src/console/**/*.{ts,tsx}'],
    languageOptions: { globals: globals.browser, parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Texts stay text.' },
      ],
    },
  },
  ...[0, 1, 2, 3].map(consoleTakesOnlyTypes),
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['test/**'], languageOptions: { globals: globals.jest } },
);
