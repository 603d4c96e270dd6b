// Pools, dilations and their gradients, on images with their channels last.
import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../kernels/geometry/window.js';
import {lowestValue} from '../../../kernels/pooling.js';
import {bitsOf, type Operand, perElement, temporary, type Uniforms} from '../dispatch.js';
import {windowCode} from './window-code.js';

/** The three stages of an element. `each` runs for the taps that read something, and finds that at index `read`. */
interface Visit {
  start: string;
  each: string;
  result: string;
  backward?: boolean;
  /** The code is right for one element only, and not for a vector of channels. */
  isScalar?: boolean;
}

function visitTaps(
  visit: Visit,
  window: Window,
  operands: Record<string, Operand>,
  out: Operand,
  extra?: Uniforms,
): void {
  const {Place, functions, forEachTap, uniforms} = windowCode(window, visit.backward);
  const source = `${functions}
    Value element(int at) {
      int pixel = at / channels;
      int channel = at - pixel * channels;
      int image = imageOf(pixel);
      ${Place} origin = originOf(pixel);
      ${visit.start}
      ${forEachTap(`int source = pixelAt(image, origin, tap);
        if (source >= 0) {
          int read = source * channels + channel;
          ${visit.each}
        }`)}
      return ${visit.result};
    }`;
  const channels = window.inChannels;
  perElement(source, operands, {...uniforms, channels, ...extra}, out, {
    run: visit.isScalar ? 1 : channels,
    steps: sizeOf(window.filter),
  });
}

function candidate(filter: Operand | undefined, kind: string): string {
  return `x${kind}(read)${filter ? ` + weights${kind}(tapIndex * channels + channel)` : ''}`;
}

function lowest({dtype}: Operand): string {
  return dtype === 'float32' ? 'floatOf(lowest)' : 'lowest';
}

/** The greatest `x`, or `x + filter`, in each window. */
export function maxima(x: Operand, filter: Operand | undefined, window: Window, out: Operand): void {
  const isGreater = window.inChannels % 4 === 0 ? 'lessThan(best, value)' : 'best < value';
  const visit = {
    start: `Value best = Value(${lowest(x)});`,
    each: `Value value = ${candidate(filter, 'Value')};\nbest = select(best, value, ${isGreater});`,
    result: 'best',
  };
  visitTaps(visit, window, {x, ...(filter && {weights: filter})}, out, {
    lowest: bitsOf(lowestValue(x.dtype), x.dtype),
  });
}

/** For each of those maxima, its index in `x` modulo `period`, or -1 if there is none. */
export function locateMaxima(
  x: Operand,
  filter: Operand | undefined,
  window: Window,
  out?: Operand,
  period = x.block.size,
): Operand {
  const [type, kind] = x.dtype === 'float32' ? ['float', 'Float'] : ['int', 'Int'];
  const visit = {
    start: `${type} best = ${lowest(x)};\nint winner = -1;`,
    each: `${type} value = ${candidate(filter, kind)};\nif (best < value) {\nbest = value;\nwinner = read % period;\n}`,
    result: 'winner',
    isScalar: true,
  };
  const winners = out ?? temporary([sizeOf(window.outShape)], 'int32');
  visitTaps(visit, window, {x, ...(filter && {weights: filter})}, winners, {
    lowest: bitsOf(lowestValue(x.dtype), x.dtype),
    period,
  });
  return winners;
}

/** Gives each element of the input the gradients of the windows that it won. */
export function routeToWinners(dy: Operand, winners: Operand, window: Window, out: Operand): void {
  const each = 'sum += select(0.0, dyFloat(read), winnersInt(read) == at);';
  visitTaps(
    {start: 'float sum = 0.0;', each, result: 'sum', backward: true, isScalar: true},
    window,
    {dy, winners},
    out,
  );
}

const COUNTING = 'Value sum = Value(0);\nfloat found = 0.0;';

export function averages(x: Operand, window: Window, out: Operand): void {
  visitTaps(
    {start: COUNTING, each: 'sum += xValue(read);\nfound += 1.0;', result: 'sum / max(found, 1.0)'},
    window,
    {x},
    out,
  );
}

/** Shares each gradient among the taps of its window. */
export function spreadEvenly(dy: Operand, window: Window, out: Operand): void {
  const shares = temporary(dy.shape);
  visitTaps(
    {start: COUNTING, each: 'found += 1.0;', result: 'dyValue(at) / max(found, 1.0)'},
    window,
    {dy},
    shares,
  );
  visitTaps(
    {start: COUNTING, each: 'sum += sharesValue(read);', result: 'sum', backward: true},
    window,
    {shares},
    out,
  );
}
