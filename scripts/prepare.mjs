// Builds the package for `npm pack`, and for an install from a git URL.
import { ensureBuilt } from './toolchain.mjs';

ensureBuilt({ withSdk: false });
