import type {JitOptions, Jitted} from '../../compiler/jit.js';
import {scoped} from '../../core/scopes.js';
import type {Work} from '../../core/work.js';
import {extensions} from './extensions.js';

/** A function of a model that is compiled for as long as the model allows it and stays the same. */
export class CompiledFunction<Input, Output> {
  private jitted?: Jitted<[Input], Output>;
  private facts: unknown[] = [];
  private changesInARow = 0;

  /** `describe` lists what the function depends on besides tensors, and says whether it may be compiled. */
  constructor(
    private readonly body: (input: Input) => Output,
    private readonly describe: (facts: unknown[]) => boolean,
    private readonly options: JitOptions = {},
  ) {}

  private current(): Jitted<[Input], Output> | undefined {
    const facts: unknown[] = [];
    if (!extensions.jit || !this.describe(facts)) return undefined;
    const isSame = facts.length === this.facts.length && facts.every((fact, at) => fact === this.facts[at]);
    if (!isSame) this.dispose();
    this.facts = facts;
    this.changesInARow = isSame ? 0 : this.changesInARow + 1;
    // A setting that follows a schedule would otherwise be compiled at every step.
    if (this.changesInARow > 2) return undefined;
    return (this.jitted ??= extensions.jit(this.body, {...this.options, eagerOnRead: true}));
  }

  run(input: Input): Output {
    const jitted = this.current();
    return jitted ? jitted(input) : scoped(() => this.body(input));
  }

  *inSteps(input: Input): Work<Output> {
    const jitted = this.current();
    return jitted ? yield* jitted.inSteps(input) : scoped(() => this.body(input));
  }

  dispose(): void {
    this.jitted?.dispose();
    this.jitted = undefined;
  }
}
