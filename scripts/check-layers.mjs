// Usage: node scripts/check-layers.mjs [ROOT]. Fails if an import, of a type too, points up the order in layers.json.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const root = process.argv[2] ?? '.';
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
/** The packages from the lowest up, each with its folders from the lowest up. `.` stands for the files at its top. */
const layers = readJson('layers.json');
const packages = Object.keys(layers);

const faults = readdirSync(join(root, 'packages')).flatMap(checkPackage);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

function checkPackage(name) {
  if (!layers[name]) return [`packages/${name} is not in layers.json.`];
  const { exports = {} } = readJson(`packages/${name}/package.json`);
  const patterns = Object.keys(exports).filter((entry) => entry.includes('*'));
  const files = readdirSync(join(root, 'packages', name, 'src'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.c?ts$/.test(file));
  return [
    ...patterns.map((entry) => `packages/${name} exports ${entry}. Declare each entry.`),
    ...files.flatMap((file) => checkFile(name, file).map((fault) => `packages/${name}/src/${file} ${fault}.`)),
  ];
}

function checkFile(name, file) {
  if (!layers[name].includes(folderOf(file))) return ['is in a folder that layers.json lacks'];
  const text = readFileSync(join(root, 'packages', name, 'src', file), 'utf8');
  return Array.from(text.matchAll(/(?:\bfrom |\bimport[ (])'((?:\.|@coppice\/)[^']*)'/g)).flatMap(([, specifier]) => {
    const fault = specifier.startsWith('.') ? checkWithin(name, file, specifier) : checkAcross(name, specifier);
    return fault ? [`imports ${specifier}, which ${fault}`] : [];
  });
}

function checkWithin(name, file, specifier) {
  const target = posix.join(posix.dirname(file), specifier);
  if (target.startsWith('..')) return 'is outside its package';
  const [from, to] = [file, target].map((path) => layers[name].indexOf(folderOf(path)));
  return to > from ? 'is in a higher folder' : undefined;
}

function checkAcross(name, specifier) {
  const [, other, ...entry] = specifier.split('/');
  if (!packages.slice(0, packages.indexOf(name)).includes(other)) return 'is not a lower package';
  const { exports = {} } = readJson(`packages/${other}/package.json`);
  return exports[['.', ...entry].join('/')] ? undefined : 'is not a declared entry';
}

function folderOf(file) {
  return file.includes('/') ? file.split('/')[0] : '.';
}
