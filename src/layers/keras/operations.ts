// Keras's nodes that are functions, as layers of the class Operation.
import {fail} from '../../core/errors.js';
import {type ConfigDict, type ConfigDictValue, SerializationMap} from '../../core/serializable.js';
import {BuiltIn} from '../engine/built-in.js';
import {listOf} from '../engine/types.js';
import {isReference, type LayerEntry} from '../models/graph-config.js';
import {callOf, constantsIn, isConstant, plain} from './nodes.js';

function isTensorFlowOp({className}: LayerEntry): boolean {
  return className === 'TFOpLambda' || className === 'SlicingOpLambda';
}

/** True of a layer such as `Add()([x, constant])`, which is an operation on its two inputs. */
function mergesConstant({className, inboundNodes}: LayerEntry): boolean {
  if (!/^(Add|Subtract|Multiply|Maximum|Minimum)$/.test(className) || !('args' in Object(inboundNodes?.[0])))
    return false;
  const {args} = callOf(inboundNodes[0]);
  return args.length === 1 && constantsIn(args).length > 0;
}

/** An `.h5` file does not name modules, but only layers say whether they are trainable, or have a seed. */
export function isOperation(entry: LayerEntry): boolean {
  const {module, className, config, inboundNodes} = entry;
  if (isTensorFlowOp(entry) || mergesConstant(entry)) return true;
  if (typeof module === 'string') return /^keras\.(src\.)?(ops|activations|backend)\b/.test(module);
  // These layers do not say whether they are trainable.
  if (/^(Discretization|HashedCrossing|Random[A-Z]\w+)$/.test(className)) return false;
  const known = SerializationMap.getMap().classNameMap[className]?.[0];
  const isKeras3Call = 'args' in Object(inboundNodes?.[0]);
  return (
    isKeras3Call &&
    !['trainable', 'layers', 'seed'].some((key) => key in config) &&
    (!known || known.prototype instanceof BuiltIn)
  );
}

/** The modules that TensorFlow's functions are known without. Those of `compat.v1.image` are other functions. */
const MODULES =
  /^(compat\.v1\.(?!image|where))?((math|nn|Operators_|keras\.activations)\.|linalg\.(?=matmul|einsum|l2))?(reduce(?=[A-Z]))?/;

function kindOf(entry: LayerEntry): string {
  const isOfTensorFlow = isTensorFlowOp(entry);
  const written = isOfTensorFlow
    ? String(entry.config.function).replace(MODULES, '')
    : entry.className.replace('ReLU', 'Relu');
  return (isOfTensorFlow ? 'tf.' : '') + written.charAt(0).toLowerCase() + written.slice(1);
}

export function operationEntry(entry: LayerEntry): LayerEntry {
  if (entry.inboundNodes?.length !== 1) fail('an operation must be called exactly once.');
  const {args, kwargs} = callOf(entry.inboundNodes[0]);
  const inputs: ConfigDictValue[] = [];
  const withInputs = (value: ConfigDictValue): ConfigDictValue => {
    if (isConstant(value)) return value[2];
    if (isReference(value))
      return {input: inputs.push([...value.slice(0, 3), {}] as ConfigDictValue) - 1, ...value[3]};
    if (typeof value !== 'object' || !value) return value;
    return Array.isArray(value)
      ? value.map(withInputs)
      : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withInputs(member)]));
  };
  const positional = (mergesConstant(entry) ? listOf(args[0]) : args).map(withInputs);
  const settings = isTensorFlowOp(entry) || mergesConstant(entry) ? {} : (plain(entry.config) as ConfigDict);
  const named = Object.entries({...settings, ...kwargs}).flatMap(([name, value]) =>
    name === 'name' ? [] : [[name, withInputs(value)]],
  );
  if (inputs.length === 0) fail('the file does not say which tensors it is called on.');
  const name = entry.name ?? entry.config.name;
  const opArguments = {positional, named: Object.fromEntries(named) as ConfigDict};
  return {
    name,
    className: 'Operation',
    config: {name, kind: kindOf(entry), opArguments},
    inboundNodes: [inputs],
  };
}
