import type {Layer} from '../engine/layer.js';
import {show} from '../engine/types.js';
import {countValues} from '../engine/weight-holder.js';
import type {Container} from './container.js';

function outputShapeOf({inboundNodes}: Layer): string {
  const shapes = new Set(inboundNodes.map(({outputShapes}) => show(outputShapes)));
  return shapes.size === 1 ? [...shapes][0] : 'multiple';
}

/** Prints a table of a model's layers. Where they are not a plain chain, it also shows what each reads. */
export function printSummary(
  model: Container,
  lineLength: number | undefined,
  positions: number[] | undefined,
  print: (line: string) => void,
): void {
  const {nodes, met} = model.graph;
  const kept = new Set(nodes);
  const isChain =
    nodes.length === met.size &&
    Object.keys(model.nodesByDepth).length === nodes.length &&
    nodes.every(({sources}) => sources.length < 2);
  const width = lineLength || (isChain ? 90 : 115);
  const stops = positions ?? (isChain ? [0.32, 0.61, 0.89, 1] : [0.24, 0.48, 0.7, 0.8, 1]);
  const ends = stops[stops.length - 1] <= 1 ? stops.map((share) => Math.floor(width * share)) : stops;
  const printRow = (fields: (string | number)[]): void =>
    print(
      fields
        .slice(0, isChain ? 4 : 5)
        .reduce<string>(
          (line, field, index) =>
            `${line && `${line.slice(0, -1)} `}${field}`.slice(0, ends[index]).padEnd(ends[index]),
          '',
        ),
    );
  print('_'.repeat(width));
  printRow(['Layer (type)', 'Input Shape', 'Output shape', 'Param #', 'Receives inputs']);
  print('='.repeat(width));
  model.layers.forEach((layer, index) => {
    const [first = '', ...others] = layer.inboundNodes
      .filter((node) => kept.has(node))
      .flatMap(({sources}) =>
        sources.map(
          ({sourceLayer, nodeIndex, tensorIndex}) => `${sourceLayer.name}[${nodeIndex}][${tensorIndex}]`,
        ),
      );
    const inputShapes = layer.inboundNodes.map(({inputTensors}) =>
      show(inputTensors.map(({shape}) => shape)),
    );
    printRow([
      `${layer.name} (${layer.getClassName()})`,
      inputShapes.join(),
      outputShapeOf(layer),
      layer.countParams(),
      first,
    ]);
    for (const source of others) printRow(['', '', '', '', source]);
    print((index === model.layers.length - 1 ? '=' : '_').repeat(width));
  });
  const [trainable, fixed] = [model.trainableWeights, model.nonTrainableWeights].map(countValues);
  print(`Total params: ${trainable + fixed}`);
  print(`Trainable params: ${trainable}`);
  print(`Non-trainable params: ${fixed}`);
  print('_'.repeat(width));
}
