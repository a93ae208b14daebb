// Usage: node scripts/workspace.mjs [COMMAND...]. Brings the workspace up to date, then runs the command in it.
import { ensureBuilt, run, runWithPnpm } from './toolchain.mjs';

const command = process.argv.slice(2);
ensureBuilt();
if (command[0] === 'turbo') runWithPnpm(command);
else if (command.length > 0) run(command);
