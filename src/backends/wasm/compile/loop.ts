// Runs a loop's body on the rows of its sequences where they lie, so that a step makes no tensor and copies nothing.
import type {Packed} from '../../../compiler/weight-store.js';
import type {Executable, Loop} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Spec} from '../../../core/types.js';
import type {Work} from '../../../core/work.js';
import type {WasmBackend} from '../backend.js';
import {fillOutputs, linkProgram} from './executable.js';

export function* compileLoop(backend: WasmBackend, loop: Loop, outputs: Spec[]): Work<Executable> {
  const {body, length, sequences, carried, isReversed} = loop;
  const bound = yield* linkProgram(backend, body, sequences + carried);
  const {ports, constants, bind} = bound;
  const firstOutput = body.inputs.length;
  const rowBytes = [...body.inputs, ...body.outputs].map(({shape}) => 4 * sizeOf(shape));
  const rows = [...ports.keys()].filter((at) => at < sequences || at >= firstOutput + carried);

  // Each state goes back and forth between its output and a spare, and ends in the output.
  const runSteps = (addresses: number[]): void => {
    const stateAt = (state: number, stepsLeft: number): number =>
      addresses[
        stepsLeft === length ? sequences + state : state + (stepsLeft % 2 ? ports.length : firstOutput)
      ];
    for (let left = length; left > 0; left--) {
      const time = isReversed ? left - 1 : length - left;
      for (const at of rows) bind(ports[at], addresses[at] + time * rowBytes[at]);
      for (let state = 0; state < carried; state++) {
        bind(ports[sequences + state], stateAt(state, left));
        bind(ports[firstOutput + state], stateAt(state, left - 1));
      }
      bound.runStages();
    }
  };

  return {
    ...bound,
    run(inputs) {
      const packed: Packed[] = [];
      try {
        const made = fillOutputs(
          backend,
          bound,
          inputs,
          [...outputs, ...outputs.slice(0, carried)],
          (addresses) => {
            for (const place of constants.perRun) {
              packed.push(constants.pack(place, inputs[place.setup?.source.input as number]));
              bind(place, place.address);
            }
            for (let at = sequences + carried; at < firstOutput; at++) bind(ports[at], addresses[at]);
            backend.runtime.threads.survivingWorkers(() => runSteps(addresses));
          },
        );
        for (const {dataId} of made.splice(outputs.length)) backend.disposeData(dataId);
        return made;
      } finally {
        for (const each of packed) each.release();
      }
    },
  };
}
