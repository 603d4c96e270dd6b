import {copyFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import ts from 'typescript';
import {afterAll, beforeAll, expect, it} from 'vitest';
import {peerPath} from '../../peers/index.mjs';
import {ensureBuilt, ROOT} from '../support/built.js';
import {makeProject, PACKAGES} from './install.js';

const folder = makeProject(PACKAGES);

beforeAll(() => ensureBuilt({whole: true}));
afterAll(() => rmSync(folder, {recursive: true}));

const RESOLUTIONS = {
  bundler: {module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler},
  nodenext: {module: ts.ModuleKind.NodeNext},
};

function compile(files: string[], options: ts.CompilerOptions) {
  return ts.createProgram(files, {
    strict: true,
    noEmit: true,
    target: ts.ScriptTarget.ES2022,
    types: [],
    ...options,
  });
}

function errorsOf(names: string[], options: ts.CompilerOptions) {
  const files = names.map((name) => join(folder, name));
  for (const file of files) copyFileSync(join(ROOT, 'test/swap/apps/typed.ts'), file);
  const host = {getCanonicalFileName: String, getCurrentDirectory: () => folder, getNewLine: () => '\n'};
  return ts.formatDiagnostics(
    ts.getPreEmitDiagnostics(compile(files, {skipDefaultLibCheck: true, ...options})),
    host,
  );
}

it('the program is one for TensorFlow.js', () => {
  const paths = {'@tensorflow/*': [peerPath('@tensorflow/*')]};
  expect(errorsOf(['app.ts'], {...RESOLUTIONS.bundler, paths, skipLibCheck: true})).toBe('');
});

it('it compiles against Tenon under bundler resolution, declarations and all', () => {
  expect(errorsOf(['app.ts'], RESOLUTIONS.bundler)).toBe('');
});

it('it compiles against Tenon under nodenext resolution, as an ES module and as CommonJS', () => {
  expect(errorsOf(['app.mts', 'app.cts'], {...RESOLUTIONS.nodenext, skipLibCheck: true})).toBe('');
});

it('Tenon declares every value and type that TensorFlow.js does', () => {
  const files = [peerPath('@tensorflow/tfjs/dist/index.d.ts'), join(ROOT, 'dist/types/entries/compat.d.ts')];
  const program = compile(files, {...RESOLUTIONS.bundler, noLib: true});
  const checker = program.getTypeChecker();
  const namesOf = (module: ts.Symbol, prefix = ''): string[] =>
    checker.getExportsOfModule(module).flatMap((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const isOpen =
        !prefix &&
        target.flags & ts.SymbolFlags.ValueModule &&
        !/^(shared|\w+g[lp]u?_util|webgl)$/.test(symbol.name);
      return [prefix + symbol.name, ...(isOpen ? namesOf(target, `${symbol.name}.`) : [])];
    });
  const [theirs, ours] = files.map((file) =>
    namesOf(checker.getSymbolAtLocation(program.getSourceFile(file)!)!),
  );
  expect(theirs).toContain('io.IOHandler');
  expect(theirs.filter((name) => !ours.includes(name))).toEqual([]);
});
