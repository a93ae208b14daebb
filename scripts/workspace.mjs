// Usage: node scripts/workspace.mjs [COMMAND...]. Brings the workspace up to date, then runs the command in it.
import { ensureBuilt, run } from './toolchain.mjs';

const command = process.argv.slice(2);
ensureBuilt();
if (command.length > 0) run(command);
