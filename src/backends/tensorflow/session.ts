// A SavedModel's graph, loaded into TensorFlow.
import {ownerOf} from '../../core/backend.js';
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {TensorInfo} from '../../core/types.js';
import type {NativeBackend} from './backend.js';
import {call, cast, constant, detach, temporary, withTemporaries} from './eager.js';
import {
  deleteTensor,
  download,
  type Handle,
  handleOf,
  newTensor,
  shapeOf,
  TYPE_CODES,
  upload,
} from './handles.js';
import {cApi, type Pointer} from './library/c-api.js';

/** One end of a graph, such as `dense/Relu:0`, with TensorFlow's number for its type and Tenon's nearest dtype. */
export interface Port {
  name: string;
  typeCode: number;
  dtype: DataType;
}

function isWithinInt32(original: Handle, narrowed: Handle, typeCode: number): boolean {
  const same = call('Equal', [cast(narrowed, typeCode), original]);
  return download(call('All', [same, constant([...shapeOf(same).keys()])]), 'bool')[0] === 1;
}

export class Session {
  private readonly graph: Pointer;
  private readonly session: Pointer;

  constructor(
    private readonly backend: NativeBackend,
    folder: string,
    tags: string[],
  ) {
    const api = cApi();
    const options = api.TF_NewSessionOptions();
    this.graph = api.TF_NewGraph();
    try {
      this.session = api.TF_LoadSessionFromSavedModel(
        options,
        null,
        folder,
        tags,
        tags.length,
        this.graph,
        null,
      );
    } catch (error) {
      api.TF_DeleteGraph(this.graph);
      throw error;
    } finally {
      api.TF_DeleteSessionOptions(options);
    }
  }

  /** The outputs, as new buffers of the native backend. The inputs may lie on any. */
  run(inputs: TensorInfo[], inputPorts: Port[], outputPorts: Port[]): TensorInfo[] {
    const [from, to] = [this.locate(inputPorts), this.locate(outputPorts)];
    const fed: [tensor: Pointer, strings: number][] = [];
    try {
      return withTemporaries(() => {
        inputs.forEach((input, index) => fed.push(this.feed(input, inputPorts[index])));
        const given = BigUint64Array.from(fed, ([tensor]) => tensor);
        const results = new BigUint64Array(outputPorts.length);
        cApi().TF_SessionRun(
          this.session,
          null,
          from,
          given,
          given.length,
          to,
          results,
          results.length,
          null,
          0,
          null,
        );
        const handles = Array.from(results, (tensor) => temporary(handleOf(tensor)));
        const narrowed = handles.map((handle, index) => this.narrow(handle, outputPorts[index]));
        return narrowed.map((handle, index) => this.fetch(handle, outputPorts[index].dtype));
      });
    } finally {
      for (const [tensor, strings] of fed) deleteTensor(tensor, strings);
    }
  }

  dispose(): void {
    const api = cApi();
    api.TF_CloseSession(this.session);
    api.TF_DeleteSession(this.session);
    api.TF_DeleteGraph(this.graph);
  }

  /** An array of `TF_Output`, each an operation and an index. */
  private locate(ports: Port[]): BigUint64Array {
    const pairs = ports.flatMap(({name}) => {
      const [, node, index = '0'] = /^(.*?)(?::(\d+))?$/s.exec(name) as string[];
      return [
        cApi().TF_GraphOperationByName(this.graph, node) ?? fail(`the graph has no tensor '${name}'.`),
        BigInt(index),
      ];
    });
    return BigUint64Array.from(pairs);
  }

  private feed(input: TensorInfo, {typeCode}: Port): [tensor: Pointer, strings: number] {
    const {dataId, shape, dtype} = input;
    const values = this.backend.holds(input) ? undefined : ownerOf(dataId).readSync(dataId);
    if (Array.isArray(values)) return [newTensor(values, shape, dtype), values.length];
    const handle = values ? temporary(upload(values, shape, dtype)) : this.backend.handle(input);
    return [
      cApi().TFE_TensorHandleResolve(typeCode === TYPE_CODES[dtype] ? handle : cast(handle, typeCode)),
      0,
    ];
  }

  private narrow(handle: Handle, {name, dtype}: Port): Handle {
    const typeCode = cApi().TFE_TensorHandleDataType(handle);
    if (typeCode === TYPE_CODES[dtype]) return handle;
    const narrowed = cast(handle, dtype);
    if (dtype === 'int32' && !isWithinInt32(handle, narrowed, typeCode))
      fail(`'${name}' has values that int32 cannot hold.`);
    return narrowed;
  }

  private fetch(handle: Handle, dtype: DataType): TensorInfo {
    return dtype === 'string'
      ? this.backend.makeTensorInfo(shapeOf(handle), dtype, download(handle, dtype))
      : this.backend.wrap(detach(handle), dtype);
  }
}
