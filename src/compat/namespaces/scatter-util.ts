export {
  calculateShapes,
  type ScatterShapeInfo,
  validateInput,
  validateUpdateShape,
} from '../index-util/rows.js';
