// Files hold configs as Keras writes them, in snake_case; classes read and write them in camelCase.
import type {ConfigDict} from '../../core/serializable.js';
import {toCamelCase, toSnakeCase} from '../engine/names.js';

/** Keys whose values are data, and stay as they are. */
const VERBATIM = [
  'name',
  'className',
  'module',
  'registeredName',
  'inputLayers',
  'outputLayers',
  'equation',
  'biasAxes',
  'opArguments',
  'kind',
];

function convert(value: unknown, rename: (text: string) => string, keepsText = false): unknown {
  if (typeof value === 'string') return keepsText ? value : rename(value);
  if (Array.isArray(value)) return value.map((member) => convert(member, rename, keepsText));
  if (typeof value !== 'object' || !value) return value ?? null;
  // Keras 2 writes a NumPy scalar in a wrapper.
  const {type, value: scalar} = value as {type?: unknown; value?: unknown};
  if (type === 'ndarray' && typeof scalar === 'number') return scalar;
  const className = String((value as ConfigDict).class_name ?? (value as ConfigDict).className);
  // Vocabularies and the arguments of a Lambda are data, and the attributes of an op are TensorFlow's.
  const holdsText = /^((String|Integer)Lookup|TextVectorization|Hashing)$/.test(className);
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => {
      const camel = toCamelCase(key);
      return [
        rename(key),
        VERBATIM.includes(camel) || (key === 'config' && className === 'TensorFlowOpLayer')
          ? (member ?? null)
          : convert(
              member,
              rename,
              keepsText ||
                holdsText ||
                camel === 'inboundNodes' ||
                (key === 'arguments' && 'function' in value),
            ),
      ];
    }),
  );
}

export function toPythonic(config: unknown): unknown {
  return convert(config, toSnakeCase);
}

export function fromPythonic(config: unknown): unknown {
  return convert(config, toCamelCase);
}
