// Where the operands of a GEMM lie. Strides count elements.

/** How one line of rows is read and written. */
export type Product = {
  rowStride: number;
  /** The axes that are summed over, outermost first, and the left operand's strides along them. */
  depths: number[];
  depthStrides: number[];
  outRowStride: number;
};

/** `lines` × `rows` × `columns` results. A line is a matrix of a batch, or a row of an image. */
export type Gemm = Product & {
  rows: number;
  columns: number;
  lines: number[];
  lineStrides: number[];
  outLineStrides: number[];
  /** These count matrices of the right operand. */
  matrixLineStrides: number[];
  /** Where the last axis of lines runs over groups of the output's channels, the channels of one group. */
  groupChannels?: number;
  /** Where the first result goes in the output. */
  outOffset: number;
};

/** The right operand: matrices whose rows may be spread over several axes, as a filter's are over its taps and channels. */
export type Matrices<Source> = {
  source: Source;
  /** How many matrices there are, and how far apart. */
  count: number;
  stride: number;
  depths: number[];
  depthStrides: number[];
  columns: number;
  columnStride: number;
};

/** The product of one matrix, whose rows lie `rowStride` apart, with another. */
export function plainGemm(rows: number, depth: number, columns: number, rowStride = depth): Gemm {
  const noLines = {lines: [], lineStrides: [], outLineStrides: [], matrixLineStrides: []};
  return {
    rows,
    columns,
    rowStride,
    depths: [depth],
    depthStrides: [1],
    outRowStride: columns,
    outOffset: 0,
    ...noLines,
  };
}
