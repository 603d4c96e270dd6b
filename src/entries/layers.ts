// `tenonjs/layers`: layers models, with every class registered, the gradients, training and the compiler.
import './gradients.js';
import {type Serializable, type SerializableConstructor, SerializationMap} from '../core/serializable.js';
import * as classes from '../layers/all.js';
import {enableCompiler} from '../layers/engine/enable-compiler.js';
import {enableTraining} from '../layers/training/enable.js';

for (const cls of Object.values(classes))
  SerializationMap.register(cls as SerializableConstructor<Serializable>);
enableCompiler();
enableTraining();

export * from '../layers/api.js';
