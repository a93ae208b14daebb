// What `coppice archon` is built from.
export { hasOption, splitArguments } from './command/arguments.ts';
export { type Driven, driveArchon } from './command/drive.ts';
export { type Job, planJob } from './command/plan.ts';
export { archonHome, findArchon, passThrough } from './command/program.ts';
