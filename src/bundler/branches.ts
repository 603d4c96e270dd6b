// Branches of the library that are large, seldom taken, and ruled out by facts that the code's structure cannot show.
import type {ModelOutline} from './models.js';
import type {Usage} from './usage.js';

/** Calls that a bundle may replace with an error. */
export interface Branch {
  /** The files in which the imported function `name` is called only on this branch. */
  files: string[];
  name: string;
  /** Ends the sentence "This bundle was made without". */
  remedy: string;
  isNeeded(usage: Usage, models: ModelOutline[]): boolean;
}

function storage(name: string, scheme: string): Branch {
  return {
    files: ['io/routers.js'],
    name,
    remedy: `${scheme}:// URLs. Bundle a program that names one, with \`tenon bundle --entry\`.`,
    isNeeded: ({strings}) => [...strings].some((text) => text.toLowerCase().startsWith(scheme)),
  };
}

/** A graph's strings are base64, or else lists of bytes. */
function hasChannelsFirst({nodes = []}: ModelOutline): boolean {
  return nodes.some((node) => {
    const format: unknown = node?.attr?.data_format?.s ?? '';
    return /^NC/i.test(`${Buffer.from(format as string, 'base64')}`) || /^NC/i.test(`${format}`);
  });
}

export const BRANCHES: Branch[] = [
  storage('browserDownloads', 'downloads'),
  storage('indexedDBHandler', 'indexeddb'),
  storage('localStorageHandler', 'localstorage'),
  {
    files: ['graph/windows.js', 'graph/executors/fused.js'],
    name: 'transpose',
    remedy: 'channels-first ops. Pass this model to `tenon bundle`.',
    isNeeded: (_, models) => !models.some(({nodes}) => nodes) || models.some(hasChannelsFirst),
  },
];
