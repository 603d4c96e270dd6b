// A run during which other code goes on: on the workers, or in slices on this thread. That code may run the same
// program, and dispose or move any tensor, so the run has its own arena, arguments and outputs, and pins what it reads.
import type {Module} from '../../../codegen/target.js';
import {release} from '../../../compiler/replay.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Spec, TensorInfo} from '../../../core/types.js';
import type {Work} from '../../../core/work.js';
import type {WasmBackend} from '../backend.js';
import type {Launch, Place} from '../launch.js';
import {type Errand, runInBackground} from '../runtime/background.js';
import type {Block} from '../runtime/residency.js';
import {costOf, tasksPerChunk} from '../runtime/threads.js';
import type {Constants} from './constants.js';
import type {Linked} from './link.js';

/** A shorter program takes less time than it is worth to hand over. */
const WORTHWHILE_COST = 15_000_000;

/** What a program does, in order. JavaScript, and a launch that can report a fault, need the calling thread. */
export type Move = Linked | (() => void);

export interface Detachable {
  moves: Move[];
  module: Module;
  arena: Place;
  arenaBytes: number;
  ports: Place[];
  constants: Constants;
  /** That of all its launches, once it has been asked for. */
  cost?: number;
  /** The number of words of arguments, which lie at the start of `constants.own`. */
  length: number;
  bind(place: Place, address: number): void;
}

function launchesOf(moves: Move[]): Launch[] {
  return moves.flatMap((move) => ('launch' in move ? [move.launch] : []));
}

/** Gives nothing if the run is better done in one piece. */
export function* runDetached(
  backend: WasmBackend,
  program: Detachable,
  inputs: TensorInfo[],
  specs: Spec[],
): Work<TensorInfo[] | undefined> {
  const {residency, heap, threads} = backend.runtime;
  const {moves, module, arena, ports, constants} = program;
  const isInSlices = yield;
  program.cost ??= launchesOf(moves).reduce((sum, launch) => sum + costOf(launch), 0);
  const isWorthwhile = program.cost >= WORTHWHILE_COST && threads.count > 1;
  if (!isInSlices && !isWorthwhile) return undefined;
  const [blocks, pinned]: [Block[], number[]] = [[], []];
  const allocate = (bytes: number): number => blocks[blocks.push(residency.allocate(bytes)) - 1].address;
  const pin = (info: TensorInfo): number => pinned[pinned.push(residency.pin(backend.reclaim(info))) - 1];
  const outputs: TensorInfo[] = [];
  try {
    const addresses = [...inputs.map(pin), ...specs.map(({shape}) => allocate(4 * sizeOf(shape)))];
    const places = new Map<Place, number>([
      [arena, allocate(program.arenaBytes)],
      ...ports.map((port, at): [Place, number] => [port, addresses[at]]),
      ...Array.from(constants.shared, ([place, info]): [Place, number] => [place, pin(info)]),
    ]);
    const bindAll = (): void => places.forEach((address, place) => program.bind(place, address));
    const args = allocate(4 * program.length);
    bindAll();
    heap.ints.copyWithin(args / 4, constants.own.address / 4, constants.own.address / 4 + program.length);
    const errandOf = ({launch, functionIndex, firstWord}: Linked): Errand => ({
      module,
      functionIndex,
      args: args + 4 * firstWord,
      launch,
    });

    /** Says whether no worker was lost. A launch may overwrite its operand, so after a loss the whole run is repeated. */
    function* attempt(way: 'workers' | 'shared' | 'alone'): Work<boolean> {
      const batch: Errand[] = [];
      for (const move of [...moves, (): void => undefined]) {
        if (way === 'workers' && 'launch' in move && !move.launch.onFault) {
          batch.push(errandOf(move));
          continue;
        }
        if (batch.length > 0 && !(yield* runInBackground(threads, batch.splice(0)))) return false;
        if (!('launch' in move)) {
          bindAll();
          move();
        } else if (
          !threads.tryFunction(module, move.functionIndex, errandOf(move).args, move.launch, way === 'alone')
        )
          return false;
        yield;
      }
      return true;
    }
    if (isInSlices && launchesOf(moves).some((launch) => tasksPerChunk(launch) < (launch.tasks ?? 1)))
      threads.start(isWorthwhile);
    if (!(yield* attempt(isInSlices ? 'shared' : 'workers'))) yield* attempt('alone');

    residency.beginUse();
    specs.forEach(({shape, dtype}, at) => {
      outputs.push(backend.makeTensorInfo(shape, dtype));
      const {address} = residency.reside(backend.buffer(outputs[at].dataId));
      const from = addresses[inputs.length + at] / 4;
      heap.ints.copyWithin(address / 4, from, from + sizeOf(shape));
    });
    return outputs.splice(0);
  } finally {
    outputs.forEach(release);
    for (const block of blocks) residency.free(block);
    for (const address of pinned) residency.unpin(address);
  }
}
