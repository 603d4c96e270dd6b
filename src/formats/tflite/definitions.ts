// Turns a subgraph's operators into nodes that are joined by names.
import {sizeOf} from '../../core/shapes.js';
import type {PortInfo} from '../../graph/graph.js';
import type {GraphDefinition, NodeDefinition} from '../../graph/linking.js';
import type {ElementType} from '../../io/weights/elements.js';
import {type Constant, dtypeFor} from './constants.js';
import type {Names} from './names.js';
import {DOMAIN} from './operators.js';
import type {Attributes} from './options.js';
import {conversionsOf, dequantizing, keepsStoredValues} from './quantization.js';
import type {FileTensor, Operator, Quantization, Subgraph} from './schema.js';

/** The inputs that an op updates in place. Its executor gives their next values after its outputs. */
const STATES = new Map([
  ['RNN', [4]],
  ['SVDF', [4]],
  ['LSTM', [18, 19]],
  ['UNIDIRECTIONAL_SEQUENCE_RNN', [4]],
  ['UNIDIRECTIONAL_SEQUENCE_LSTM', [18, 19]],
  ['BIDIRECTIONAL_SEQUENCE_RNN', [4, 8]],
  ['BIDIRECTIONAL_SEQUENCE_LSTM', [35, 36, 37, 38]],
]);

/** Ops that only convert, and so are what is done around any op. */
export const CONVERTS = /^(QUANTIZE|DEQUANTIZE|DENSIFY)$/;

/** Defines one subgraph. Each of its tensors is a value of the same name, which holds what the file would store. */
export class Definer {
  readonly definition: GraphDefinition;
  private readonly constants = new Map<FileTensor, Constant>();
  private readonly floats = new Map<Quantization, string>();

  constructor(
    {tensors, inputs, outputs, operators}: Subgraph,
    private readonly names: Names,
  ) {
    const computed = new Set([...inputs, ...operators.flatMap((operator) => operator.outputs)]);
    for (const tensor of tensors) {
      const isStored = tensor.data.length > 0 || tensor.sparsity || sizeOf(tensor.shape) === 0;
      if (isStored && !computed.has(tensor) && !tensor.isVariable) this.constants.set(tensor, {tensor});
    }
    const describe = (tensor: FileTensor): PortInfo => this.describe(tensor);
    this.definition = {inputs: inputs.map(describe), outputs: [], constants: new Map(), nodes: []};
    for (const operator of operators) if (!this.fold(operator)) this.define(operator, computed);
    this.definition.outputs = outputs.map(describe);
  }

  private describe(tensor: FileTensor): PortInfo {
    const {type, freeShape, quantization} = tensor;
    const info = {name: this.valueOf(tensor), shape: freeShape, dtype: dtypeFor(tensor), declaredType: type};
    if (quantization?.scales.length !== 1) return info;
    return {
      ...info,
      quantization: {scale: quantization.scales[0], zeroPoint: quantization.zeroPoints[0] ?? 0},
    };
  }

  private add(op: string, inputs: string[], outputs: string[], attrs: Partial<Attributes> = {}): string {
    const node: NodeDefinition = {name: '', domain: DOMAIN, op, attrs, inputs, outputs};
    this.definition.nodes.push(node);
    return outputs[0];
  }

  private derived(tensor: FileTensor, what: string): string {
    return this.names.fresh(`${this.names.of(tensor)}/${what}`);
  }

  private addConstant(name: string, constant: Constant): string {
    const {constants} = this.definition;
    if (!constants.has(name)) constants.set(name, this.names.weight(constant, name));
    return name;
  }

  private valueOf(tensor: FileTensor): string {
    const constant = this.constants.get(tensor);
    return constant ? this.addConstant(this.names.of(tensor), constant) : this.names.of(tensor);
  }

  private floatsOf(tensor: FileTensor, quantization: Quantization): string {
    if (quantization === tensor.quantization && this.floats.has(quantization))
      return this.floats.get(quantization) as string;
    const name = this.derived(tensor, 'floats');
    this.floats.set(quantization, name);
    const constant = this.constants.get(tensor);
    return constant
      ? this.addConstant(name, {tensor: constant.tensor, quantization})
      : this.add('DEQUANTIZE', [this.valueOf(tensor)], [name], dequantizing(tensor, quantization));
  }

  /** Weights of 16 or 8 bits and sparse ones are constants of floats, with no op to widen them. */
  private fold({op, inputs: [x], outputs: [y]}: Operator): boolean {
    const constant = x && this.constants.get(x);
    if (!constant || !y || (op !== 'DENSIFY' && op !== 'DEQUANTIZE')) return false;
    this.constants.set(y, op === 'DENSIFY' ? constant : {...constant, quantization: x.quantization});
    return true;
  }

  private handleOf(state: FileTensor): string {
    return this.add('VAR_HANDLE', [], [this.derived(state, 'handle')], {handle: this.names.handle(state)});
  }

  /** What an executor needs to know of its tensors, or of the whole model. */
  private attributesOf({op, outputs: [y]}: Operator, options: Partial<Attributes>): Partial<Attributes> {
    if (op === 'VAR_HANDLE')
      return {handle: this.names.handle(JSON.stringify([options.container, options.shared_name]))};
    if (op === 'Convolution2DTransposeBias') return {...options, shape: y?.shape};
    return op === 'CAST' && y ? {...options, type: y.type as ElementType} : options;
  }

  private define(operator: Operator, computed: Set<FileTensor>): void {
    const {op, inputs, outputs} = operator;
    const conversions = conversionsOf(operator);
    const isState = (x: FileTensor | undefined): x is FileTensor => !!x?.isVariable && !computed.has(x);
    const given = inputs.map((x, at) => {
      // A state is kept as floats, and starts as zeros.
      if (isState(x))
        return this.add('READ_VARIABLE', [this.handleOf(x)], [this.derived(x, 'before')], {shape: x.shape});
      const quantization = conversions.inputs[at];
      return !x ? '' : quantization ? this.floatsOf(x, quantization) : this.valueOf(x);
    });
    // What brings each result into its tensor's type. Plain integers of 8 or 16 bits wrap.
    const endings = outputs.map((y, at): [string, Partial<Attributes>] | undefined => {
      const quantizing = conversions.outputs[at];
      if (quantizing) return ['QUANTIZE', quantizing];
      return /^u?int(8|16)$/.test(y.type) && !keepsStoredValues(operator)
        ? ['CAST', {type: y.type as ElementType}]
        : undefined;
    });
    if (CONVERTS.test(op) && outputs.length === 1) {
      const [ending, attrs] = endings[0] ?? ['IDENTITY'];
      this.add(ending, given, [this.names.of(outputs[0])], attrs);
      return;
    }
    const results = outputs.map((y, at) => (endings[at] ? this.derived(y, 'wide') : this.names.of(y)));
    const states = (STATES.get(op) ?? []).map((at) => inputs[at]);
    const updates = states.map((x) => (isState(x) ? this.derived(x, 'after') : ''));
    this.add(op, given, [...results, ...updates], this.attributesOf(operator, conversions.options));
    endings.forEach(
      (ending, at) => ending && this.add(ending[0], [results[at]], [this.names.of(outputs[at])], ending[1]),
    );
    states.forEach((x, at) => isState(x) && this.add('ASSIGN_VARIABLE', [this.handleOf(x), updates[at]], []));
  }
}
