// A short-lived process for slow deletions, so that the caller need not wait. Its one argument is the home.
import { emptyRemovedFolder } from './chores.ts';

const [home] = process.argv.slice(2);
if (home) emptyRemovedFolder(home);
