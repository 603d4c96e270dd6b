// Numbers as text and back, by the rules of C's printf and strtod.
import {fail} from '../../../core/errors.js';
import {checkLimit, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {scalar, tensor} from '../../../ops/creation.js';
import {eager, everyInput} from '../executor.js';

/** The most digits that `toFixed` and `toExponential` give. */
const ALL_DIGITS = 100;

/** JavaScript rounds a tie up, and C to the even digit. `format` gives a magnitude with some digits after its point. */
function roundEven(format: (digits: number) => string, digits: number): string {
  const [exact] = format(ALL_DIGITS).split('e');
  const end = exact.indexOf('.') + 1 + digits;
  const kept = exact.slice(0, digits > 0 ? end : end - 1);
  const staysDown = /^50*$/.test(exact.slice(end)) && /[02468]$/.test(kept);
  return staysDown ? format(digits).replace(/^[^e]*/, kept) : format(digits);
}

/** As `%f`, `%e` or `%g` gives it. */
function formatFloat(value: number, style: string, digits = 6): string {
  const size = Math.abs(value);
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : `${sign}inf`;
  if (style === 'e')
    return sign + roundEven((count) => size.toExponential(count), digits).replace(/(?<=e.)\d$/, '0$&');
  if (style === 'f')
    return (
      sign +
      (size < 1e21
        ? roundEven((count) => size.toFixed(count), digits)
        : BigInt(size) + (0).toFixed(digits).slice(1))
    );
  const scientific = formatFloat(value, 'e', Math.max(digits - 1, 0));
  const power = Number(scientific.split('e')[1]);
  const text =
    power < -4 || power >= (digits || 1) ? scientific : formatFloat(value, 'f', (digits || 1) - 1 - power);
  return text.includes('.') ? text.replace(/\.?0*(?=e|$)/, '') : text;
}

export const AsString = eager([0], ([x], {precision = -1, scientific, shortest, width = -1, fill = ''}) => {
  if (x.dtype === 'complex64' || !/^[ 0-]?$/.test(fill) || precision > ALL_DIGITS - 10)
    fail(`it cannot write ${x.dtype} with fill='${fill}' and precision=${precision}.`);
  checkLimit(width * x.size, 'characters');
  const style = shortest ? 'g' : scientific ? 'e' : 'f';
  const write = (value: number): string => {
    if (x.dtype === 'bool') return `${Boolean(value)}`;
    const text =
      x.dtype === 'float32' ? formatFloat(value, style, precision < 0 ? 6 : precision) : `${value}`;
    if (fill === '-') return text.padEnd(width);
    if (fill === '0' && Number.isFinite(value))
      return text.replace(/^-?/, (sign) => sign + '0'.repeat(Math.max(0, width - text.length)));
    return (fill === ' ' && x.dtype !== 'string' && text[0] !== '-' ? ` ${text}` : text).padStart(width);
  };
  return tensor(numbers(x).map(write), x.shape, 'string');
});

export const StringToNumber = eager([0], ([x], {out_type = 'float32'}) => {
  const pattern =
    out_type === 'int32'
      ? /^[+-]?\d+$/
      : /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf(inity)?|nan)$|^0x[\da-f]+$/i;
  const read = (given: unknown): number => {
    const text = `${given}`.trim();
    const value = Number(text.replace(/inf.*/i, 'Infinity'));
    return pattern.test(text) && (out_type !== 'int32' || value === (value | 0))
      ? value
      : fail(`'${given}' is not a number of type ${out_type}.`);
  };
  return tensor(numbers(x).map(read), x.shape, out_type);
});

/** Nested brackets, with only the first and last `edge` entries of a long axis. */
function show(x: Tensor, edge: number): string {
  const values = numbers(x).map((value) =>
    x.dtype === 'float32'
      ? formatFloat(value, 'g', Math.fround(Number(value.toPrecision(6))) === value ? 6 : 9)
      : x.dtype === 'string'
        ? JSON.stringify(value)
        : `${value}`,
  );
  const nested = (axis: number, start: number): string => {
    if (axis === x.rank) return values[start];
    const [length, stride] = [x.shape[axis], sizeOf(x.shape.slice(axis + 1))];
    const entries = Array.from({length}, (_, at) =>
      edge < 0 || at < edge || at >= length - edge
        ? [nested(axis + 1, start + at * stride)]
        : at === edge
          ? ['...']
          : [],
    );
    const gap = axis === x.rank - 1 ? ' ' : '\n'.repeat(x.rank - axis - 1) + ' '.repeat(axis + 1);
    return `[${entries.flat().join(gap)}]`;
  };
  return nested(0, 0);
}

export const StringFormat = eager(
  everyInput,
  (inputs, {template = '%s', placeholder = '%s', summarize = 3}) => {
    const [first, ...rest] = template.split(placeholder);
    if (rest.length !== inputs.length)
      fail(`the template has ${rest.length} places for ${inputs.length} inputs.`);
    return scalar(first + rest.map((after, at) => show(inputs[at], summarize) + after).join(''), 'string');
  },
);
