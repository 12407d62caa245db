import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const TOP_LEVEL = ':matches(Program, Program > ExportNamedDeclaration) > VariableDeclaration';
const NO_STATE = 'Keep state in an object that is passed, not in a module.';
const MODULE_VARIABLE = { selector: `${TOP_LEVEL}[kind!='const']`, message: NO_STATE };
const MODULE_CONTAINER = {
  selector: `${TOP_LEVEL} > VariableDeclarator > :matches(${[
    'NewExpression[callee.name!="RegExp"]:not([callee.name=/^(Map|Set)$/][arguments.length=1])',
    'ArrayExpression[elements.length=0]',
    'ObjectExpression[properties.length=0]',
    'CallExpression[callee.name=/^(lazy|memoize)$/]',
  ].join(', ')}).init`,
  message: NO_STATE,
};

export default defineConfig(
  globalIgnores(['out', 'dist', '.runtime', '.bench', 'test/fixtures/source-maps']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { ignores: ['renderer/**', 'shared/**'], languageOptions: { globals: globals.node } },
  { files: ['bin/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['bin/**', 'main/**'],
    // Electron ends its utility processes in its own way.
    ignores: ['main/app/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        {
          object: 'process',
          property: 'exit',
          message:
            'Set process.exitCode. An exit waits for the compiler threads, and hangs if one of them is waiting for a garbage collection.',
        },
      ],
    },
  },
  {
    files: ['{shared,main,renderer}/**/*.ts'],
    // These are the state of a whole Electron process.
    ignores: ['main/app/**'],
    rules: { 'no-restricted-syntax': ['error', MODULE_VARIABLE] },
  },
  {
    files: ['main/{models,analysis}/**'],
    rules: { 'no-restricted-syntax': ['error', MODULE_VARIABLE, MODULE_CONTAINER] },
  },
  { files: ['renderer/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{shared,main,renderer}/**/*.{ts,svelte}'],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: {
      parserOptions: { projectService: true, extraFileExtensions: ['.svelte'] },
    },
  },
  // After the above, which would otherwise take over the parsing of components.
  svelte.configs.recommended,
  svelte.configs.prettier,
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['**/*.svelte'],
    rules: {
      // dependency-cruiser sees components only once compiled, which drops their imports of types.
      'no-restricted-imports': ['error', { patterns: ['**/main/**', 'electron', 'node:*'] }],
      // ESLint takes whatever comes from another component for `any`. svelte-check knows its real type.
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-unsafe-call': 'off',
      '@typescript-eslint/no-unsafe-member-access': 'off',
      '@typescript-eslint/no-unsafe-return': 'off',
    },
  },
  {
    files: ['test/**'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await fc.assert, or the test ends before the property is checked.',
        },
      ],
    },
  },
);
