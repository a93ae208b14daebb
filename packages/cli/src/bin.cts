#!/usr/bin/env node
// CommonJS with no imports, so that `coppice --version` costs hardly more than starting Node.
declare const COPPICE_VERSION: string;

const [first, ...others]: string[] = process.argv.slice(2);
if ((first === '--version' || first === '-V') && others.length === 0) {
  require('node:fs').writeSync(1, `${COPPICE_VERSION}\n`);
} else {
  const bundle: string = './cli.js';
  void import(bundle);
}
