// A residual is often padded with channels of zeros. An epilogue can read the unpadded one, with masked loads.
import {namedInputsOf, operandsOf, readersIn} from '../../../compiler/calls.js';
import {PadV2} from '../../../contracts/padding.js';
import {mapInputs} from '../../../core/contract.js';
import type {Call, Program, Value} from '../../../core/program.js';
import {sameShape} from '../../../core/shapes.js';
import {plainWindowOf} from './plain-convolution.js';

function addsZeroChannels(call: Call): boolean {
  if (call.kernelName !== PadV2.name) return false;
  const {paddings, constantValue = 0} = call.attrs as {paddings: number[][]; constantValue?: number};
  const [, , width, channels] = namedInputsOf(call).x.shape;
  // One channel, or one pixel, would look like a value that is broadcast. Four channels get no masked loads.
  return (
    Object.is(constantValue, 0) &&
    /^(0,){7}\d+$/.test(`${paddings}`) &&
    channels > 1 &&
    width > 1 &&
    call.outputs[0].shape[3] > 4
  );
}

export function readThroughPads(program: Program): Program {
  const readers = readersIn(program);
  const unpadded = new Map<Value, Value>();
  for (const pad of program.calls.filter(addsZeroChannels)) {
    const [padded] = pad.outputs;
    const canRead = (reader: Call | undefined): boolean =>
      sameShape(plainWindowOf(reader)?.outShape ?? [], padded.shape) &&
      !operandsOf(reader as Call).includes(padded);
    if (readers.get(padded)?.every(canRead)) unpadded.set(padded, namedInputsOf(pad).x);
  }
  const redirect = (call: Call): Call => ({
    ...call,
    inputs: mapInputs(call.inputs, (value) => unpadded.get(value) ?? value),
  });
  const calls = program.calls
    .filter(({outputs}) => !unpadded.has(outputs[0]))
    .map((call) => (call.epilogue ? {...call, epilogue: call.epilogue.map(redirect)} : call));
  return unpadded.size > 0 ? {...program, calls} : program;
}
