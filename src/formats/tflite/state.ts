import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Run} from '../../graph/executor.js';
import type {Graph} from '../../graph/graph.js';
import type {Table} from '../../graph/resources/hash-table.js';

/** No other resource has a negative number. */
const HANDLE = -1;

/** What a model keeps from run to run. */
export class State {
  readonly variables = new Map<number, Tensor>();
  readonly tables = new Map<number, Table>();
  /** The subgraphs that run only once, and have. */
  readonly called = new Set<Graph>();

  static of({context: {resources}}: Run): State {
    if (!resources.has(HANDLE)) resources.set(HANDLE, new State());
    return resources.get(HANDLE) as State;
  }

  assign(handle: number, value: Tensor): void {
    const old = this.variables.get(handle);
    this.variables.set(handle, keep(value.clone()));
    old?.dispose();
  }

  reset(): void {
    for (const value of this.variables.values()) value.dispose();
    for (const each of [this.variables, this.tables, this.called]) each.clear();
  }

  dispose(): void {
    this.reset();
  }
}
