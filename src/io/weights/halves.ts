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

/** The bits of the nearest 16-bit float. Ties go to the even one. */
export function toHalf(value: number): number {
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const size = Math.abs(value);
  if (!(size < 65520)) return Number.isNaN(size) ? 0x7e00 : sign | 0x7c00;
  const exponent = Math.max(17 - Math.clz32(size * 2 ** 14), -14);
  // Adding 2^52 rounds a double to a whole number.
  const steps = size * 2 ** (10 - exponent) + 2 ** 52 - 2 ** 52;
  return sign | (((exponent + 14) << 10) + steps);
}
