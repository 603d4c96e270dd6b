// TensorFlow's protocol buffers, as a model.json holds them. Old converters wrote numbers for enumerations and
// lists of bytes for text; new ones write names and base64.

/** The shape of a tensor. A size of -1 is unknown. */
export interface ITensorShape {
  dim?: {size?: number | string; name?: string}[];
  unknownRank?: boolean;
}

/** A tensor in an attribute. Converters move its values to the weights. */
export interface ITensor {
  dtype?: string | number;
  tensorShape?: ITensorShape;
}

/** A function that an attribute refers to. */
export interface INameAttrList {
  name?: string;
  attr?: Record<string, IAttrValue>;
}

interface AttributeKinds {
  s: string | number[];
  i: number | string;
  f: number | string;
  b: boolean;
  type: string | number;
  shape: ITensorShape;
  tensor: ITensor;
  func: INameAttrList;
}

/** An attribute of a node. One field is set. */
export interface IAttrValue extends Partial<AttributeKinds> {
  list?: {[Kind in keyof AttributeKinds]?: AttributeKinds[Kind][]};
  placeholder?: string;
}

/** A node of a graph. */
export interface INodeDef {
  name?: string;
  op?: string;
  input?: string[];
  device?: string;
  attr?: Record<string, IAttrValue>;
}

export interface FunctionDef {
  signature: {name: string; inputArg?: {name: string}[]; outputArg?: {name: string}[]};
  nodeDef?: INodeDef[];
  ret?: Record<string, string>;
  controlRet?: Record<string, string>;
}

export interface GraphDef {
  node?: INodeDef[];
  library?: {function?: FunctionDef[]};
  versions?: {producer?: number; minConsumer?: number};
}
