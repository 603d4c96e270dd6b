// A convolution that only a concat of channels reads stores its pixels there, and so is never copied.
import {labelsOf, operandsOf, outsideOperandsOf, partsOf, soleReadersIn} from '../../../compiler/calls.js';
import {partViews} from '../../../contracts/geometry/copy-views.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {Concat} from '../../../contracts/joining.js';
import type {Call, Program, Value} from '../../../core/program.js';
import {parseAxis, sizeOf} from '../../../core/shapes.js';
import {launchCall} from '../compile/record.js';
import {type JoinedCall, offsetBy, type Operand} from '../launch.js';
import {stridedCopy} from '../loops/strided-copy.js';
import {plainWindowOf} from './plain-convolution.js';

/** An epilogue finds an operand of the output's shape at the output's own offsets, which are about to change. */
function canStoreApart(call: Call): boolean {
  const own = operandsOf(call);
  const isPerPixel = (value: Value): boolean => sizeOf(value.shape) > (value.shape.at(-1) ?? 1);
  const others = outsideOperandsOf(call).slice(own.length);
  return (!!plainWindowOf(call) || !!(call as JoinedCall).launch) && !others.some(isPerPixel);
}

function joined(concat: Call, producers: (Call | undefined)[]): JoinedCall {
  const parts = operandsOf(concat);
  const [whole] = concat.outputs;
  return {
    ...concat,
    inputs: producers.flatMap((producer, index) => (producer ? outsideOperandsOf(producer) : parts[index])),
    labels: labelsOf([...producers.filter((producer) => producer !== undefined), concat]),
    launch(launcher, operandOf): void {
      const out = operandOf(whole);
      partViews(whole.shape, 3, parts).forEach((view, index) => {
        const [part, producer] = [parts[index], producers[index]];
        const inWhole: Operand = {
          ...offsetBy(out, view.offset),
          shape: part.shape,
          dtype: part.dtype,
          pitch: whole.shape[3],
        };
        if (producer)
          launchCall(launcher, producer, (value) => (value === part ? inWhole : operandOf(value)));
        else stridedCopy(launcher, operandOf(part), wholeView(view.shape), out, view);
      });
    },
  };
}

export function writeIntoConcats(program: Program): Program {
  const soleReaderOf = soleReadersIn(program);
  const candidates = new Map<Value, Call>();
  const moved = new Set<Call | undefined>();
  const calls = program.calls.map((call) => {
    const [{shape}] = call.outputs.length > 0 ? call.outputs : [{shape: []}];
    if (canStoreApart(call)) candidates.set((partsOf(call).at(-1) as Call).outputs[0], call);
    const isOfChannels =
      call.kernelName === Concat.name && shape.length === 4 && parseAxis(call.attrs.axis as number, 4) === 3;
    // The parts of a single pixel lie one after another, which the memory plan sees to.
    if (!isOfChannels || sizeOf(shape) === shape[3]) return call;
    const producers = operandsOf(call).map((part) =>
      soleReaderOf(part) === call ? candidates.get(part) : undefined,
    );
    for (const producer of producers) moved.add(producer);
    return producers.some(Boolean) ? joined(call, producers) : call;
  });
  return {...program, calls: calls.filter((call) => !moved.has(call))};
}
