// Small programs that go wrong in TensorFlow.js. Each `oracle` is the TensorFlow call that gave the expected value.
import cases from './cases.json';
import {describePrograms} from './programs.js';

describePrograms("a program gives TensorFlow's value", cases);
