import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  {ignores: ['**/dist', '**/node_modules', '**/.cache', 'test/**/fixtures', '**/all.ts']},
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: {globals: {...globals.node, ...globals.browser}},
    rules: {
      eqeqeq: ['error', 'always', {null: 'ignore'}],
      'no-eval': 'error',
      'no-new-func': 'error',
      '@typescript-eslint/no-dynamic-delete': 'off',
      '@typescript-eslint/unified-signatures': 'off',
      '@typescript-eslint/no-unused-vars': ['error', {argsIgnorePattern: '^_', varsIgnorePattern: '^_'}],
    },
  },
  {
    files: ['src/**/*.ts', 'playground/*.ts'],
    rules: {'@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}]},
  },
  {files: ['**/*.cjs'], rules: {'@typescript-eslint/no-require-imports': 'off'}},
  {
    files: ['test/**'],
    rules: {'@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off'},
  },
);
