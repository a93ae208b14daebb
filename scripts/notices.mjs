import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The bundle carries other people's code, so it carries their licences. */
export function writeNotices(bundledFiles, output) {
  const folders = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  writeFileSync(output, [...folders].map(describeLibrary).sort().join('\n\n'));
}

function describeLibrary(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `== ${name} ${version} (${license}) ==\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
}
