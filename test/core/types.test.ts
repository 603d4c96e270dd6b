import {join} from 'node:path';
import ts from 'typescript';
import {expect, it} from 'vitest';
import {ROOT} from '../support/built.js';

it("keeps a tensor's type through chained methods", () => {
  const path = join(ROOT, 'test/core/chained-types.ts');
  const {config} = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const {options} = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
  const program = ts.createProgram([path], {...options, types: []});
  const faults = program
    .getSemanticDiagnostics(program.getSourceFile(path))
    .map(({file, start = 0, messageText}) => {
      return `${file?.text.slice(start, start + 60)}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
    });
  expect(faults).toEqual([]);
});
