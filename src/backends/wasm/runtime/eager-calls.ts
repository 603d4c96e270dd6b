// Planning a small call takes longer than running it. A body sees only shapes and attributes, so its plan is kept.
import {BoundedCache} from '../../../core/bounded-cache.js';
import {type Attributes, type Inputs, mapInputs} from '../../../core/contract.js';
import type {Body, Operand, Settings} from '../launch.js';
import {type EagerCode, EagerPlan, makeSlot, type Slot} from './eager-launcher.js';
import type {Residence} from './residency.js';

/** The most plans that are kept for one kernel, and the most elements of tables in one that is kept. */
const MAX_PLANS = 64;
const MAX_TABLE_SIZE = 16384;

/** Ends the members of an array or an object. */
const BRACKET = Symbol();

/** All that a body can see of a call, as a flat list. One object serves every call, so that a hit allocates nothing. */
class Signature {
  private readonly tokens: unknown[] = [];
  private length = 0;
  hash = 0;
  /** False if it holds an object that could change unseen. */
  isStable = true;

  reset(settings: Settings): void {
    this.length = this.hash = 0;
    this.isStable = true;
    this.push(settings, 0);
  }

  private push(token: unknown, hash: number): void {
    this.tokens[this.length++] = token;
    this.hash = (Math.imul(this.hash, 1000003) + hash) & 0x3fffffff;
  }

  add(value: unknown): void {
    if (typeof value === 'number') this.push(value, (value | 0) === value ? value : (value * 1e6) | 0);
    else if (typeof value === 'string')
      this.push(value, value.length && value.length + 31 * value.charCodeAt(0));
    else if (Array.isArray(value)) {
      this.push(Array, value.length);
      for (let index = 0; index < value.length; index++) this.add(value[index]);
      this.push(BRACKET, 0);
    } else if (typeof value === 'object' && value) {
      if (value.constructor !== Object) return void (this.isStable = false);
      this.push(Object, 0);
      for (const name in value) {
        this.push(name, 0);
        this.add((value as Attributes)[name]);
      }
      this.push(BRACKET, 0);
    } else this.push(value, value ? 1 : 2);
  }

  addOperand(name: string, {shape, dtype, isZero, form}: Operand): void {
    if (form) this.add(form);
    this.push(name, 0);
    this.push(dtype, dtype.length);
    this.push(isZero, isZero ? 1 : 0);
    for (let axis = 0; axis < shape.length; axis++) this.push(shape[axis], shape[axis]);
  }

  copy(): unknown[] {
    return this.tokens.slice(0, this.length);
  }

  equals(tokens: unknown[]): boolean {
    if (tokens.length !== this.length) return false;
    for (let index = 0; index < tokens.length; index++)
      if (!Object.is(tokens[index], this.tokens[index])) return false;
    return true;
  }
}

interface PlannedCall {
  tokens: unknown[];
  plan: EagerPlan;
  /** One for each input that is present, and then each output. */
  slots: Slot[];
}

export class EagerCalls {
  private readonly signature = new Signature();
  private readonly plans = new WeakMap<Body, BoundedCache<number, PlannedCall>>();

  constructor(private readonly code: EagerCode) {}

  /** Runs a kernel's body on tensors that lie in wasm memory. */
  run(settings: Settings, body: Body, inputs: Inputs<Operand>, attrs: Attributes, outputs: Operand[]): void {
    const {signature, plans} = this;
    const operands: Operand[] = [];
    signature.reset(settings);
    for (const name in inputs) {
      const input = (inputs as Record<string, Operand>)[name];
      signature.addOperand(name, input);
      operands.push(input);
    }
    for (const output of outputs) {
      signature.addOperand('', output);
      operands.push(output);
    }
    signature.add(attrs);

    let known = plans.get(body);
    if (!known) plans.set(body, (known = new BoundedCache(MAX_PLANS)));
    const {hash, isStable} = signature;
    let planned = known.get(hash);
    if (!planned || !isStable || !signature.equals(planned.tokens)) {
      planned = this.plan(settings, body, inputs, attrs, outputs);
      if (isStable && planned.plan.tableSize <= MAX_TABLE_SIZE) known.set(hash, planned);
    }

    const {plan, slots} = planned;
    for (let index = 0; index < slots.length; index++) {
      slots[index].residence = operands[index].place as Residence;
      slots[index].address = operands[index].place.address;
    }
    try {
      plan.run();
    } finally {
      for (const slot of slots) slot.residence = undefined;
    }
  }

  private plan(
    settings: Settings,
    body: Body,
    inputs: Inputs<Operand>,
    attrs: Attributes,
    outputs: Operand[],
  ): PlannedCall {
    const planned: PlannedCall = {
      tokens: this.signature.copy(),
      plan: new EagerPlan(settings, this.code),
      slots: [],
    };
    const standIn = ({shape, dtype, isZero, form}: Operand): Operand => {
      const place = makeSlot();
      planned.slots.push(place);
      return {shape, dtype, place, offset: 0, isZero, form};
    };
    body(mapInputs(inputs, standIn), attrs, outputs.map(standIn), planned.plan);
    return planned;
  }
}
