import type {TypedArray} from '../../../core/dtypes.js';
import type {SuppressionAttrs} from '../../../contracts/suppression.js';

interface Candidate {
  index: number;
  score: number;
  /** How many of the kept boxes have already lowered its score. */
  compared: number;
}

/** Intersection over union of two boxes, each given by any two opposite corners. */
function overlap(boxes: TypedArray, first: number, second: number): number {
  let [firstArea, secondArea, shared] = [1, 1, 1];
  for (let axis = 0; axis < 2; axis++) {
    const [a, b] = [boxes[4 * first + axis], boxes[4 * first + axis + 2]];
    const [c, d] = [boxes[4 * second + axis], boxes[4 * second + axis + 2]];
    firstArea *= Math.abs(b - a);
    secondArea *= Math.abs(d - c);
    shared *= Math.max(
      0,
      Math.min(Math.max(a, b), Math.max(c, d)) - Math.max(Math.min(a, b), Math.min(c, d)),
    );
  }
  return shared > 0 ? Math.fround(shared / (firstArea + secondArea - shared)) : 0;
}

/** Puts the best candidate last: the highest score and, among equals, the lowest index. */
function worstFirst(a: Candidate, b: Candidate): number {
  return a.score - b.score || b.index - a.index;
}

/** Greedily keeps the best box that overlaps no kept one too much. With `softNmsSigma`, lesser overlaps lower its score. */
export function suppress(boxes: TypedArray, scores: TypedArray, attrs: SuppressionAttrs): Candidate[] {
  const [iouThreshold, scoreThreshold] = [attrs.iouThreshold, attrs.scoreThreshold].map(Math.fround);
  const decay = attrs.softNmsSigma ? -0.5 / attrs.softNmsSigma : 0;
  const queue: Candidate[] = [];
  scores.forEach((score, index) => score > scoreThreshold && queue.push({index, score, compared: 0}));
  queue.sort(worstFirst);
  const kept: Candidate[] = [];
  while (kept.length < attrs.maxOutputSize && queue.length > 0) {
    const candidate = queue.pop() as Candidate;
    const before = candidate.score;
    while (candidate.compared < kept.length && candidate.score > scoreThreshold) {
      const iou = overlap(boxes, candidate.index, kept[candidate.compared++].index);
      candidate.score =
        iou > iouThreshold ? -Infinity : Math.fround(candidate.score * Math.exp(decay * iou * iou));
    }
    if (candidate.score === before) kept.push(candidate);
    else if (candidate.score > scoreThreshold) {
      queue.splice(queue.findLastIndex((other) => worstFirst(other, candidate) < 0) + 1, 0, candidate);
    }
  }
  return kept;
}
