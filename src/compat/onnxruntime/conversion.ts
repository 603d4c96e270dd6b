// Between ONNX Runtime's tensors, which have the types that a model declares, and Tenon's five dtypes.
import {type BackendValues, type DataValues, encodeText} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {type Tensor as EngineTensor, tensorOf} from '../../core/tensor.js';
import {dtypeOf} from '../../formats/onnx/element-types.js';
import {fromHalves, toHalf} from '../../io/weights/halves.js';
import {stillHeld} from './held-outputs.js';
import {ARRAYS, Tensor} from './tensor.js';

function engineValues(name: string, {type, data, dims, size}: Tensor): BackendValues {
  const bytes = data as Uint8Array;
  switch (type) {
    case 'string':
      return (data as string[]).map(encodeText);
    case 'bool':
      return bytes.map((byte) => Number(byte !== 0));
    case 'float32':
      return data as Float32Array;
    case 'float64':
      return new Float32Array(data as Float64Array);
    case 'float16':
      return fromHalves(new Uint16Array(bytes.buffer, bytes.byteOffset, size));
    case 'int4':
    case 'uint4':
      return new Int32Array(size).map((_, at) => {
        const top = bytes[at >> 1] << (at & 1 ? 24 : 28);
        return type === 'int4' ? top >> 28 : top >>> 28;
      });
    case 'int64':
    case 'uint64':
    case 'uint32':
      return new Int32Array(size).map((_, at) => {
        const value = Number(data[at]);
        return value === (value | 0)
          ? value
          : fail(
              `the input '${name}' (${type} [${dims}]) holds ${data[at]}, but Tenon's integers have 32 bits.`,
            );
      });
    default:
      return new Int32Array(bytes);
  }
}

/** A feed in the engine. It may be of any class that has ONNX Runtime's `type`, `data` and `dims`. */
export function toEngine(name: string, feed: Tensor, declared: Tensor.Type = feed.type): EngineTensor {
  if (typeof feed.type !== 'string') fail(`the input '${name}' must be a Tensor of ONNX Runtime's API.`);
  if (feed.type !== declared) fail(`the input '${name}' must be ${declared}, but is ${feed.type}.`);
  const held = stillHeld(feed);
  if (held) return held;
  const checked = new Tensor(feed.type, feed.data, feed.dims);
  return tensorOf(engineValues(name, checked), [...feed.dims], dtypeOf(declared));
}

function declaredValues(type: Tensor.Type, values: DataValues): Tensor.DataType {
  const numbers = values as Int32Array;
  switch (type) {
    case 'string':
    case 'float32':
    case 'int32':
    case 'bool':
      return values as Tensor.DataType;
    case 'int64':
    case 'uint64':
      return (new ARRAYS[type](numbers.length) as BigInt64Array).map((_, at) => BigInt(numbers[at]));
    case 'float16':
      return new Uint16Array(numbers.length).map((_, at) => toHalf(numbers[at]));
    case 'int4':
    case 'uint4':
      return new Uint8Array(Math.ceil(numbers.length / 2)).map(
        (_, at) => (numbers[2 * at] & 15) | (numbers[2 * at + 1] << 4),
      );
    default:
      return new (ARRAYS[type] as Float64ArrayConstructor)(numbers);
  }
}

/** An output in the type that the model declares for it. */
export async function fromEngine(
  tensor: EngineTensor,
  declared = tensor.dtype as Tensor.Type,
): Promise<Tensor> {
  return new Tensor(declared, declaredValues(declared, await tensor.data()), [...tensor.shape]);
}
