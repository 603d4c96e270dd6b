export * from '../image/color.js';
export * from '../image/resizing.js';
export * from '../image/suppression.js';
export * from '../image/warping.js';
