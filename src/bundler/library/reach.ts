import {posix} from 'node:path';
import type {Binding, Library} from './library.js';
import type {Piece, Reference} from './pieces.js';

/** Why a piece is reached: another piece, or a phrase such as "the TF op Relu in model.json". */
export type Cause = Piece | string;

export interface ReachOptions {
  /** A piece that is counted as reached but not looked into. */
  isLeaf?(piece: Piece): boolean;
  /** A namespace of which only the members that are asked for by name are reached. */
  isList?(file: string): boolean;
  /** Says whether a name that a file uses leads nowhere. */
  isCut?(file: string, name: string): boolean;
  /** Told of each use of a whole namespace, and each `import()`. */
  onOpaque?(piece: Piece, reference: Reference): void;
}

/** The kernel of which a piece is the contract, if it is one. A contract is named after its kernel. */
export function kernelNameOf({file, name, strings}: Piece): string | undefined {
  if (file !== 'core/contracts.js' && !/^kernels\/[^/]+$/.test(file)) return undefined;
  return /^_?[A-Z]/.test(name) ? [name, `_${name}`].find((candidate) => strings.has(candidate)) : undefined;
}

/** The code that may run, starting from some of the library's pieces. It follows both sides of every `if`. */
export class Reach {
  readonly causes = new Map<Piece, Cause>();
  /** The contracts among the pieces, by the names of their kernels. */
  readonly kernels = new Map<string, Piece>();
  /** The names of properties that the code reads. */
  readonly properties = new Set<string>();
  /** The members that are read off each namespace. */
  readonly members = new Map<string, Set<string>>();
  /** Methods of reached classes whose names nothing has mentioned yet, each with its class. */
  private readonly dormant = new Map<string, [Piece, Piece][]>();
  private readonly queue: Piece[] = [];

  constructor(
    private readonly library: Library,
    private readonly options: ReachOptions = {},
  ) {}

  /** Reaches a binding, or what lies at `path` inside it. */
  add(binding: Binding | undefined, cause: Cause, path: string[] = []): void {
    this.enter(binding, cause, path);
    this.drain();
  }

  /** Reaches the methods of these names, on classes that are or will be reached. */
  mention(names: Iterable<string>): void {
    for (const name of names) this.wake(name);
    this.drain();
  }

  has(file: string, name: string): boolean {
    return this.causes.has(this.library.findLocal(file, name) as Piece);
  }

  /** Says whether anything is reached in a file or a folder. */
  touches(prefix: string): boolean {
    return [...this.causes.keys()].some(({file}) => file.startsWith(prefix));
  }

  /** How a piece came to be reached, from the first cause to the piece. */
  explain(piece: Piece): string[] {
    const steps: string[] = [];
    let cause: Cause | undefined = piece;
    for (; typeof cause === 'object'; cause = this.causes.get(cause))
      steps.unshift(`${cause.name || 'the start'} (${cause.file})`);
    return [cause as string, ...steps];
  }

  private enter(binding: Binding | undefined, cause: Cause, path: string[]): void {
    if (binding && 'namespace' in binding) {
      const file = binding.namespace;
      const members = this.members.get(file) ?? new Set();
      this.members.set(file, members);
      const whole = this.options.isList?.(file) ? [] : this.library.exportNames(file);
      for (const name of path.length > 0 ? path.slice(0, 1) : whole) {
        members.add(name);
        this.enter(this.library.findExport(file, name), cause, path.slice(1));
      }
      return;
    }
    for (const name of path) this.wake(name);
    if (!binding || this.causes.has(binding)) return;
    this.causes.set(binding, cause);
    const kernel = kernelNameOf(binding);
    if (kernel) this.kernels.set(kernel, binding);
    if (!this.options.isLeaf?.(binding)) this.queue.push(binding);
  }

  private wake(name: string): void {
    if (this.properties.has(name)) return;
    this.properties.add(name);
    for (const [method, owner] of this.dormant.get(name) ?? []) this.enter(method, owner, []);
  }

  private drain(): void {
    for (const piece of this.queue) {
      for (const reference of piece.references) {
        if (this.options.isCut?.(piece.file, reference.name)) continue;
        const binding = this.library.findLocal(piece.file, reference.name);
        if (binding && 'namespace' in binding && reference.path.length === 0)
          this.options.onOpaque?.(piece, reference);
        this.enter(binding, piece, reference.path);
      }
      for (const reference of piece.imports) {
        this.options.onOpaque?.(piece, reference);
        if (reference.name.startsWith('.'))
          this.enter({namespace: posix.join(posix.dirname(piece.file), reference.name)}, piece, []);
      }
      for (const name of piece.properties) this.wake(name);
      for (const method of piece.methods) {
        if (this.properties.has(method.name)) this.enter(method, piece, []);
        else this.dormant.set(method.name, [...(this.dormant.get(method.name) ?? []), [method, piece]]);
      }
    }
    this.queue.length = 0;
  }
}
