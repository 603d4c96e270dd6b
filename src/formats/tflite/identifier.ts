/** Whether the bytes start as a .tflite file does: with an offset, and then the identifier of its schema. */
export const hasIdentifier = (bytes: Uint8Array): boolean =>
  String.fromCharCode(...bytes.subarray(4, 8)) === 'TFL3';
