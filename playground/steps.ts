// The panel "Where the time goes".
import type {StepTime} from '../src/cli/portable/measuring.js';
import {showTime} from '../src/cli/report.js';
import {bars, element, fill, note, seriesColour} from './elements.js';

/** How many kinds have a colour of their own, and how many steps are listed. */
const FEW = 5;

function timeOf(steps: StepTime[]): number {
  return steps.reduce((sum, {milliseconds}) => sum + milliseconds, 0);
}

function describe({kernels, shape, nodes}: StepTime): string {
  return `${kernels.join(' + ')} [${shape}], from ${nodes.join(', ') || 'no node'}`;
}

/** A column for each step. The pointer or the arrow keys choose the one that is described below it. */
function chart(steps: StepTime[], colourOf: (step: StepTime) => string): HTMLElement[] {
  const longest = Math.max(...steps.map(({milliseconds}) => milliseconds)) || 1;
  const readout = element('p.note.readout');
  const columns = steps.map((step, at) =>
    element(
      'div',
      {onpointerenter: () => choose(at)},
      element('i', {style: {height: `${(100 * step.milliseconds) / longest}%`, background: colourOf(step)}}),
    ),
  );
  const slider = element('div.chart', columns, {
    role: 'slider',
    tabIndex: 0,
    ariaLabel: 'The time of each step',
    ariaValueMin: '1',
    ariaValueMax: `${steps.length}`,
  });
  let chosen = 0;
  function choose(index: number): void {
    columns[chosen].className = '';
    chosen = Math.max(0, Math.min(index, steps.length - 1));
    columns[chosen].className = 'chosen';
    slider.ariaValueNow = `${chosen + 1}`;
    slider.ariaValueText =
      readout.textContent = `Step ${chosen + 1}, ${showTime(steps[chosen].milliseconds)}: ${describe(steps[chosen])}`;
  }
  slider.onkeydown = (event): void => {
    const index = {ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: Infinity}[event.key];
    if (index === undefined) return;
    event.preventDefault();
    choose(index);
  };
  choose(0);
  return [slider, readout];
}

export function showSteps(backend: string, steps: StepTime[]): void {
  if (steps.length === 0) return fill('steps', note('No part of this model was compiled.'));
  const shareOf = (kinds: string[]): number =>
    timeOf(steps.filter(({kernels}) => kinds.includes(kernels[0]))) / (timeOf(steps) || 1);
  const kinds = [...new Set(steps.map(({kernels}) => kernels[0]))].sort(
    (a, b) => shareOf([b]) - shareOf([a]),
  );
  const colourOf = ({kernels}: StepTime): string => seriesColour(kinds.indexOf(kernels[0]));
  const groups = [...kinds.slice(0, FEW).map((kind) => [kind]), kinds.slice(FEW)].filter(
    (group) => group.length > 0,
  );
  const key = (group: string[], index: number): HTMLElement =>
    element(
      'span',
      element('i', {style: {background: seriesColour(index)}}),
      `${group.length > 1 ? 'others' : group} `,
      element('small', `${Math.round(100 * shareOf(group))}%`),
    );
  const slowest = steps.toSorted((a, b) => b.milliseconds - a.milliseconds).slice(0, FEW);
  fill(
    'steps',
    note(
      `The ${steps.length} fused steps on ${backend}, in order. Point at one, or use the arrow keys, to see its nodes.`,
    ),
    chart(steps, colourOf),
    element('div.legend', groups.map(key)),
    bars(
      slowest.map((step) => ({
        label: `step ${steps.indexOf(step) + 1}`,
        remark: `${step.kernels.join(' + ')} [${step.shape}]`,
        size: step.milliseconds,
        text: showTime(step.milliseconds),
        colour: colourOf(step),
      })),
    ),
  );
}
