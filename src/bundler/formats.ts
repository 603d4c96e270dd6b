// Decides which formats of graph models a bundle opens.
import {installed} from './installation.js';
import type {ModelOutline} from './models.js';
import type {Usage} from './usage.js';

/** When a format's code is loaded: with the bundle, or with the first file of that format. */
export type Loading = 'at once' | 'on demand';

/** The graph models of a format. */
export function modelsIn(format: string, models: ModelOutline[]): ModelOutline[] {
  return models.filter(({graph}) => graph?.format === format);
}

/**
 * Those of the given models, and one whose own API the program imports. Without a graph model, TensorFlow's and any
 * other that costs nothing until it is needed, or whose extension the program names.
 */
export function chooseFormats(
  {specifiers, strings}: Usage,
  models: ModelOutline[],
  isOneFile = false,
): Map<string, Loading> {
  const isOpen = !models.some(({graph}) => graph);
  const chosen = new Map<string, Loading>();
  for (const format of Object.keys(installed().formats)) {
    const isGiven = modelsIn(format, models).length > 0;
    const hasApi = format !== 'tensorflow' && [...specifiers].some((path) => path.includes(format));
    const isNamed =
      format === 'tensorflow' || [...strings].some((text) => text.toLowerCase().includes(`.${format}`));
    if (isGiven || hasApi || (isOpen && (isNamed || !isOneFile)))
      chosen.set(format, isGiven || isOneFile ? 'at once' : 'on demand');
  }
  return chosen;
}
