import type {JitOptions, Jitted} from '../../compiler/jit.js';
import {scoped, tensorsIn} from '../../core/scopes.js';
import {extensions} from './extensions.js';

/** So many shapes are compiled at first sight, and twice as many are kept. */
const FREE_SHAPES = 8;
const MOST_COUNTED = 1000;

/** Decides which shapes are worth compiling, so that inputs of ever new lengths do not compile at every call. */
class ShapeBudget {
  private readonly compiled = new Set<string>();
  private readonly uses = new Map<string, number>();
  private compilations = 0;

  allows(key: string): boolean {
    const {compiled, uses} = this;
    if (!compiled.delete(key)) {
      if (uses.size > MOST_COUNTED) uses.clear();
      const count = (uses.get(key) ?? 0) + 1;
      uses.set(key, count);
      // Each further shape must prove itself for longer than the last.
      if (count <= 2 * (this.compilations + 1 - FREE_SHAPES)) return false;
      uses.delete(key);
      this.compilations++;
    }
    compiled.add(key);
    if (compiled.size > 2 * FREE_SHAPES) compiled.delete(compiled.values().next().value as string);
    return true;
  }
}

/** A function of a model that is compiled for as long as the model allows it and stays the same. */
export class CompiledFunction<Input, Output> {
  private jitted?: Jitted<[Input], Output>;
  private facts: unknown[] = [];
  private budget = new ShapeBudget();

  /** `describe` lists what the function depends on besides tensors, and says whether it may be compiled. */
  constructor(
    private readonly body: (input: Input) => Output,
    private readonly describe: (facts: unknown[]) => boolean,
    private readonly options: JitOptions = {},
  ) {}

  run(input: Input): Output {
    const facts: unknown[] = [];
    if (!extensions.jit || !this.describe(facts)) return scoped(() => this.body(input));
    if (facts.length !== this.facts.length || facts.some((fact, index) => fact !== this.facts[index]))
      this.dispose();
    this.facts = facts;
    if (
      !this.budget.allows(
        tensorsIn(input)
          .map(({shape}) => shape)
          .join(';'),
      )
    )
      return scoped(() => this.body(input));
    return (this.jitted ??= extensions.jit(this.body, {...this.options, eagerOnRead: true}))(input);
  }

  dispose(): void {
    this.jitted?.dispose();
    this.jitted = undefined;
    this.budget = new ShapeBudget();
  }
}
