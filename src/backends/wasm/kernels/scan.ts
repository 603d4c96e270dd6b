import {Cumprod, Cumsum} from '../../../contracts/scan.js';
import {implement} from '../forms.js';
import {scan} from '../loops/scan.js';

export const cumsumKernel = implement(Cumsum, ({x}, attrs, out, launcher) =>
  scan(launcher, x, attrs, 'add', out),
);

export const cumprodKernel = implement(Cumprod, ({x}, attrs, out, launcher) =>
  scan(launcher, x, attrs, 'mul', out),
);
