// Shaders are written in the part of GLSL that a few substitutions turn into WGSL:
// - A function's header has a line to itself, its parameters are not assigned, and every block has braces.
// - Every variable is declared alone, with a value. There is no `?:`, but `select(whenFalse, whenTrue, condition)`.
// - Uniforms are plain names, which no variable shares. No name is reserved in either language.
// - An input `x` is read with `xInt(i)` and `xFloat(i)`; with `xInts(i)` and `xFloats(i)`, where `i` is a multiple
//   of 4; or with `xGather(ivec4)`. Reading outside it is harmless, and gives any value.
// - `store(part, vectorIndex, ivec4)` writes the output.
// - Each backend's prelude has `bitsOf`, `fromBits`, `intOf`, `floatOf`, `both`, `either`, `shiftLeft`, `shiftRight`,
//   and GLSL's `not`, `equal`, `lessThan`, `lessThanEqual` and `roundEven`.

export const TYPES = 'int|float|bool|[ib]?vec[234]';

/** Matches a function's header, with its result, name and parameters. */
export const FUNCTION_HEADER = /^ *(void|int|float|bool|[ib]?vec[234]) (\w+)\((.*)\) \{$/gm;

/** A line for each index below `count`. */
export function each(count: number, line: (index: number) => string): string {
  return Array.from({length: count}, (_, index) => line(index)).join('\n');
}

/** The loaders of an input that a source uses, but for `Ints` and `Int`, which each backend writes. */
export function derivedLoaders(name: string, source: string): string {
  const loaders = {
    Float: `float ${name}Float(int at) {\nreturn floatOf(${name}Int(at));\n}`,
    Floats: `vec4 ${name}Floats(int at) {\nreturn fromBits(${name}Ints(at));\n}`,
    Gather: `ivec4 ${name}Gather(ivec4 at) {\nreturn ivec4(${[...'xyzw'].map((lane) => `${name}Int(at.${lane})`)});\n}`,
  };
  return Object.entries(loaders)
    .flatMap(([kind, code]) => (source.includes(`${name}${kind}(`) ? [`${code}\n`] : []))
    .join('');
}
