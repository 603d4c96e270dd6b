// Small programs, each a sample of a kind of fault. Each `oracle` says what gave the expected value.
import faults from './faults.json';
import {describePrograms} from './programs.js';

describePrograms('a program gives the right value', faults);
