// FarmHash's Fingerprint64, whose values are fixed for good, so that TensorFlow puts a string in the same bucket.
const K0 = 0xc3a5c85c97cb3127n;
const K1 = 0xb492b66fbe98f273n;
const K2 = 0x9ae16a3b2f90404fn;

function wrap(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}

function rotate(value: bigint, bits: bigint): bigint {
  return wrap((wrap(value) >> bits) | (value << (64n - bits)));
}

function shiftMix(value: bigint): bigint {
  return wrap(value) ^ (wrap(value) >> 47n);
}

function mixPair(u: bigint, v: bigint, factor: bigint): bigint {
  return wrap(shiftMix((v ^ shiftMix((u ^ v) * factor)) * factor) * factor);
}

function hashUpTo64(bytes: DataView): bigint {
  const length = bytes.byteLength;
  const word = (at: number): bigint => bytes.getBigUint64(at, true);
  const half = (at: number): bigint => BigInt(bytes.getUint32(at, true));
  const factor = K2 + BigInt(2 * length);
  if (length === 0) return K2;
  if (length < 4) {
    const y = BigInt(bytes.getUint8(0) + (bytes.getUint8(length >> 1) << 8));
    const z = BigInt(length + (bytes.getUint8(length - 1) << 2));
    return wrap(shiftMix((y * K2) ^ (z * K0)) * K2);
  }
  if (length < 8) return mixPair(BigInt(length) + (half(0) << 3n), half(length - 4), factor);
  if (length <= 16) {
    const [a, b] = [word(0) + K2, word(length - 8)];
    return mixPair(rotate(b, 37n) * factor + a, (rotate(a, 25n) + b) * factor, factor);
  }
  const [a, b] = [word(0) * (length <= 32 ? K1 : K2), word(8)];
  const c = word(length - 8) * factor;
  const y = rotate(a + b, 43n) + rotate(c, 30n) + word(length - 16) * K2;
  const z = mixPair(y, a + rotate(b + K2, 18n) + c, factor);
  if (length <= 32) return z;
  const [e, f] = [word(16) * factor, word(24)];
  const [g, h] = [(y + word(length - 32)) * factor, (z + word(length - 24)) * factor];
  return mixPair(rotate(e + f, 43n) + rotate(g, 30n) + h, e + rotate(f + a, 18n) + g, factor);
}

function hashLong(bytes: DataView): bigint {
  const length = bytes.byteLength;
  const word = (at: number): bigint => bytes.getBigUint64(at, true);
  const weakHash = (at: number, seedA: bigint, seedB: bigint): bigint[] => {
    const first = seedA + word(at);
    const all = first + word(at + 8) + word(at + 16);
    return [
      wrap(all + word(at + 24)),
      wrap(rotate(seedB + first + word(at + 24), 21n) + rotate(all, 44n) + first),
    ];
  };
  let x = 81n * K2 + word(0);
  let y = 81n * K1 + 113n;
  let z = shiftMix(y * K2 + 113n) * K2;
  let [v, w] = [
    [0n, 0n],
    [0n, 0n],
  ];
  const absorb = (at: number, factor: bigint, weight: bigint): void => {
    x = wrap((rotate(x + y + v[0] + word(at + 8), 37n) * factor) ^ (w[1] * weight));
    y = wrap(rotate(y + v[1] + word(at + 48), 42n) * factor + v[0] * weight + word(at + 40));
    z = wrap(rotate(z + w[0], 33n) * factor);
    v = weakHash(at, v[1] * factor, x + w[0]);
    w = weakHash(at + 32, z + w[1], y + word(at + 16));
    [x, z] = [z, x];
  };
  for (let at = 0; at + 64 < length; at += 64) absorb(at, K1, 1n);
  const factor = K1 + ((z & 0xffn) << 1n);
  w[0] += BigInt((length - 1) & 63);
  v[0] += w[0];
  w[0] += v[0];
  absorb(length - 64, factor, 9n);
  return mixPair(mixPair(v[0], w[0], factor) + shiftMix(y) * K0 + z, mixPair(v[1], w[1], factor) + x, factor);
}

/** The 64-bit fingerprint of some bytes. */
export function fingerprint(text: Uint8Array): bigint {
  const bytes = new DataView(text.buffer, text.byteOffset, text.length);
  return text.length <= 64 ? hashUpTo64(bytes) : hashLong(bytes);
}
