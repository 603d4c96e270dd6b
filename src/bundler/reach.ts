import type {Binding, Landmark, Manifest, Need} from './manifest.js';

/** Why a piece is reached: another piece, or a phrase such as "the TF op Relu in model.json". */
export type Cause = number | string;

export interface ReachOptions {
  /** A piece that is counted as reached but not looked into. */
  isLeaf?(piece: number): boolean;
  /** The namespaces of which only the members that are asked for by name are reached. */
  lists?: string[];
  /** The branches that lead nowhere. */
  cut?: string[];
}

/** The code that may run, starting from some of the library's pieces. It follows both sides of every `if`. */
export class Reach {
  readonly causes = new Map<number, Cause>();
  /** The contracts among the pieces, by the names of their kernels. */
  readonly kernels = new Map<string, number>();
  /** The names of properties that the code reads. */
  readonly properties = new Set<string>();
  /** The members that are read off each namespace. */
  readonly members = new Map<string, Set<string>>();
  /** Methods of reached classes whose names nothing has mentioned yet, each with its class. */
  private readonly dormant = new Map<string, [method: number, owner: number][]>();
  private readonly queue: number[] = [];

  constructor(
    private readonly manifest: Manifest,
    private readonly options: ReachOptions = {},
  ) {}

  /** Reaches a binding, or what lies at `path` inside it. */
  add(binding: Binding, cause: Cause, path: string[] = []): void {
    this.enter([binding, ...path], cause);
    this.drain();
  }

  /** Reaches the methods of these names, on classes that are or will be reached. */
  mention(names: Iterable<string>): void {
    for (const name of names) this.wake(name);
    this.drain();
  }

  touches(landmark: Landmark): boolean {
    return this.manifest.landmarks[landmark].some((piece) => this.causes.has(piece));
  }

  /** How a piece came to be reached, from the first cause to the piece. */
  explain(piece: number): string[] {
    const steps: string[] = [];
    let cause: Cause | undefined = piece;
    for (; typeof cause === 'number'; cause = this.causes.get(cause)) {
      const {name, file} = this.manifest.pieces[cause];
      steps.unshift(`${name || 'the start'} (${file})`);
    }
    return [cause as string, ...steps];
  }

  private enter([binding, ...path]: Need, cause: Cause): void {
    if (typeof binding === 'string') return this.open(binding, path, cause);
    for (const name of path) this.wake(name);
    if (this.causes.has(binding)) return;
    this.causes.set(binding, cause);
    const {kernel} = this.manifest.pieces[binding];
    if (kernel) this.kernels.set(kernel, binding);
    if (!this.options.isLeaf?.(binding)) this.queue.push(binding);
  }

  private open(file: string, [first, ...rest]: string[], cause: Cause): void {
    const exports = this.manifest.namespaces[file];
    const members = this.members.get(file) ?? new Set();
    this.members.set(file, members);
    const whole = first !== undefined || this.options.lists?.includes(file) ? [] : Object.keys(exports);
    for (const name of first === undefined ? whole : [first]) {
      members.add(name);
      if (Object.hasOwn(exports, name)) this.enter([exports[name], ...rest], cause);
      else for (const property of rest) this.wake(property);
    }
  }

  private wake(name: string): void {
    if (this.properties.has(name)) return;
    this.properties.add(name);
    for (const [method, owner] of this.dormant.get(name) ?? []) this.enter([method], owner);
  }

  private drain(): void {
    const {pieces} = this.manifest;
    for (const piece of this.queue) {
      const {needs = [], branches = {}, properties = [], methods = []} = pieces[piece];
      for (const need of needs) this.enter(need, piece);
      for (const [branch, need] of Object.entries(branches))
        if (!this.options.cut?.includes(branch)) this.enter(need, piece);
      for (const name of properties) this.wake(name);
      for (const method of methods) {
        const {name} = pieces[method];
        if (this.properties.has(name)) this.enter([method], piece);
        else this.dormant.set(name, [...(this.dormant.get(name) ?? []), [method, piece]]);
      }
    }
    this.queue.length = 0;
  }
}
