export * from '../linalg/band-part.js';
export * from '../linalg/orthogonalization.js';
