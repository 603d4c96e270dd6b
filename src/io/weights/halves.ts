/** The values of 16-bit floats. */
export function fromHalves(
  stored: Uint16Array,
  values: Float32Array = new Float32Array(stored.length),
): Float32Array {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let index = 0; index < stored.length; index++) {
    const half = stored[index];
    const magnitude = half & 0x7fff;
    // Subnormal halves are whole multiples of 2^-24. Others keep their bits, with the exponent rebased or all ones.
    if (magnitude < 0x400) values[index] = magnitude * 2 ** -24;
    else bits[index] = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000 : 0x70000000);
    bits[index] |= (half & 0x8000) << 16;
  }
  return values;
}
