import {Command} from 'commander';
import {messageOf} from '../core/errors.js';
import {version} from '../core/version.js';
import {addBenchCommand} from './commands/bench.js';
import {addBundleCommand} from './commands/bundle.js';
import {addCompileCommand} from './commands/compile.js';
import {addDoctorCommand} from './commands/doctor.js';
import {addInspectCommand} from './commands/inspect.js';
import {addQuantizeCommand} from './commands/quantize.js';
import {addRunCommand} from './commands/run.js';
import {printable} from './report.js';

const COMMANDS = [
  addRunCommand,
  addInspectCommand,
  addBenchCommand,
  addQuantizeCommand,
  addBundleCommand,
  addCompileCommand,
  addDoctorCommand,
];

/** Runs the command that the process was started with. A failure is one line and exit status 1. */
export async function main(): Promise<void> {
  const program = new Command('tenon')
    .description('Run, inspect, time, quantize and bundle models.')
    .version(version.tenon);
  for (const add of COMMANDS) add(program);
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(`tenon: ${printable(messageOf(error).replace(/\s*\n\s*/g, ' '))}`);
    process.exitCode = 1;
  }
}
