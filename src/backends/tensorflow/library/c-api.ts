// The part of TensorFlow's C API that Tenon calls.
import {fail, messageOf, running} from '../../../core/errors.js';
import {openLibrary} from './open.js';
import {findLibrary, howToInstall, searchPlaces} from './search.js';

export type Pointer = bigint;

/** Each function's result and then its parameters. A last `status` is supplied and checked here. */
const SIGNATURES = {
  TF_Version: ['str'],
  TF_NewStatus: ['ptr'],
  TF_GetCode: ['int', 'ptr'],
  TF_Message: ['str', 'ptr'],

  TF_AllocateTensor: ['ptr', 'int', 'ptr', 'int', 'size_t'],
  TF_DeleteTensor: ['void', 'ptr'],
  TF_TensorData: ['ptr', 'ptr'],
  TF_TensorByteSize: ['size_t', 'ptr'],
  TF_StringInit: ['void', 'ptr'],
  TF_StringCopy: ['void', 'ptr', 'ptr', 'size_t'],
  TF_StringDealloc: ['void', 'ptr'],
  TF_StringGetDataPointer: ['ptr', 'ptr'],
  TF_StringGetSize: ['size_t', 'ptr'],

  TFE_NewContextOptions: ['ptr'],
  TFE_DeleteContextOptions: ['void', 'ptr'],
  TFE_NewContext: ['ptr', 'ptr', 'status'],
  TFE_NewTensorHandle: ['ptr', 'ptr', 'status'],
  TFE_DeleteTensorHandle: ['void', 'ptr'],
  TFE_TensorHandleResolve: ['ptr', 'ptr', 'status'],
  TFE_TensorHandleDataType: ['int', 'ptr'],
  TFE_TensorHandleNumDims: ['int', 'ptr', 'status'],
  TFE_TensorHandleDim: ['int64_t', 'ptr', 'int', 'status'],
  TFE_NewOp: ['ptr', 'ptr', 'str', 'status'],
  TFE_DeleteOp: ['void', 'ptr'],
  TFE_OpAddInput: ['void', 'ptr', 'ptr', 'status'],
  TFE_OpAddInputList: ['void', 'ptr', 'ptr', 'int', 'status'],
  TFE_OpSetAttrBool: ['void', 'ptr', 'str', 'bool'],
  TFE_OpSetAttrFloat: ['void', 'ptr', 'str', 'float'],
  TFE_OpSetAttrInt: ['void', 'ptr', 'str', 'int64_t'],
  TFE_OpSetAttrIntList: ['void', 'ptr', 'str', 'ptr', 'int'],
  TFE_OpSetAttrString: ['void', 'ptr', 'str', 'str', 'size_t'],
  TFE_OpSetAttrType: ['void', 'ptr', 'str', 'int'],
  TFE_Execute: ['void', 'ptr', 'ptr', 'ptr', 'status'],

  TF_NewGraph: ['ptr'],
  TF_DeleteGraph: ['void', 'ptr'],
  TF_GraphOperationByName: ['ptr', 'ptr', 'str'],
  TF_NewSessionOptions: ['ptr'],
  TF_DeleteSessionOptions: ['void', 'ptr'],
  TF_LoadSessionFromSavedModel: ['ptr', 'ptr', 'ptr', 'str', 'str *', 'int', 'ptr', 'ptr', 'status'],
  TF_SessionRun: [
    'void',
    'ptr',
    'ptr',
    'ptr',
    'ptr',
    'int',
    'ptr',
    'ptr',
    'int',
    'ptr',
    'int',
    'ptr',
    'status',
  ],
  TF_CloseSession: ['void', 'ptr', 'status'],
  TF_DeleteSession: ['void', 'ptr', 'status'],
} as const;

type ResultOf<Type> = Type extends 'ptr'
  ? Pointer
  : Type extends 'str'
    ? string
    : Type extends 'void'
      ? undefined
      : number;

export type CApi = {
  [Name in keyof typeof SIGNATURES]: (...args: unknown[]) => ResultOf<(typeof SIGNATURES)[Name][0]>;
} & {
  path: string;
  /** The one eager context of this thread. */
  context: Pointer;
  /** Views of native memory are freed only when the event loop runs, so a busy program would pile them up. */
  memcpy(to: Pointer | ArrayBufferView, from: Pointer | ArrayBufferView, length: number): unknown;
};

/** An error that TensorFlow has reported, with its `TF_Code`. */
export class NativeError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    const line = message
      .replace(/\{\{.*?\}\}|\[\[.*?\]\]/g, '')
      .replace(/\s+/g, ' ')
      .trim();
    super(running.operation ? `${running.operation}: ${line}` : line);
  }
}

function bindAll(path: string): CApi {
  // Without this, TensorFlow describes the processor on every start, and logs each error that it also returns.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  const {koffi, bind} = openLibrary(path);
  const cType = (type: string): string => (type === 'ptr' || type === 'status' ? 'void *' : type);
  const functions = Object.entries(SIGNATURES).map(([name, [result, ...parameters]]) => {
    const foreign = bind(name, cType(result), parameters.map(cType));
    const checked = (...args: unknown[]): unknown => {
      const value = foreign(...args, status);
      const code = api.TF_GetCode(status);
      if (code !== 0) throw new NativeError(code, api.TF_Message(status));
      return value;
    };
    return [name, parameters.at(-1) === 'status' ? checked : foreign];
  });
  const api: CApi = Object.fromEntries(functions);
  const status = api.TF_NewStatus();
  const options = api.TFE_NewContextOptions();
  api.context = api.TFE_NewContext(options);
  api.TFE_DeleteContextOptions(options);
  api.path = path;
  const memcpy: Parameters<typeof bind> = ['memcpy', 'void *', ['void *', 'void *', 'size_t']];
  api.memcpy = process.platform === 'win32' ? koffi.load('msvcrt.dll').func(...memcpy) : bind(...memcpy);
  return api;
}

let loaded: CApi | undefined;

/** The C API. The first call finds and loads the library, or says why it cannot. */
export function cApi(): CApi {
  if (loaded) return loaded;
  const places = searchPlaces();
  const path = findLibrary(places) ?? fail(`libtensorflow is not in ${places.join(', ')}. ${howToInstall()}`);
  try {
    return (loaded = bindAll(path));
  } catch (error) {
    return fail(`${path} cannot be loaded: ${messageOf(error)}`);
  }
}
