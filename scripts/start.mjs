// Runs the CLI in this process, so that signals and the exit status need no go-between.
import { ensureBuilt } from './toolchain.mjs';

ensureBuilt({ withSdk: false });
// npm moves to the package's folder before it runs a script; the user means the one they typed in.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/bin.cjs');
