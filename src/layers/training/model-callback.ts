import type {LayersModel} from '../models/layers-model.js';
import {BaseCallback} from './callbacks.js';

/** A callback that knows its model. */
export abstract class Callback extends BaseCallback {
  model!: LayersModel;

  override setModel(model: LayersModel): void {
    this.model = model;
  }
}
