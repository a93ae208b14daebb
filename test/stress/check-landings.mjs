// What landings may do to a target and to the user's checkout: add runs' lines, once each, and nothing else.
import { readCheckout } from './check-user.mjs';
import { git, isRunToken, tokensOf } from './shared.mjs';

/** They commit on the targets too. */
const PEOPLE = ['User', 'Forge'];

/** `all(kind)` gives the journal's events of a kind. */
export function findBadLandings(repo, all) {
  // A landing that was killed is acknowledged to nobody, so every target is read.
  const targets = git(repo, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])
    .split('\n')
    .filter((branch) => !/^(b\d+|coppice\/.*)$/.test(branch));
  const landed = all('landed');
  return [
    ...landed
      .filter(({ onto }) => !targets.includes(onto))
      .map(({ branch, onto }) => `${branch} landed on ${onto}, which is no target`),
    ...targets.flatMap((target) =>
      checkTarget(
        repo,
        target,
        landed.filter(({ onto }) => onto === target),
      ),
    ),
    ...(all('settled').length > 0 ? checkCheckout(repo, all('landing')) : []),
  ];
}

function checkTarget(repo, target, landings) {
  const commits = readHistory(repo, target);
  const times = new Map();
  for (const token of commits.flatMap(({ added }) => added.filter(isRunToken)))
    times.set(token, (times.get(token) ?? 0) + 1);
  return [
    ...landings.flatMap(({ branch, commit, tokens }) => [
      ...(commits.some(({ id }) => id === commit) ? [] : [`the landing of ${branch} is not on ${target}`]),
      ...tokens.filter((token) => !times.has(token)).map((token) => `${token} of ${branch} did not land on ${target}`),
    ]),
    ...[...times].filter(([, count]) => count > 1).map(([token, count]) => `${token} is on ${target} ${count} times`),
    ...commits.flatMap(({ id, removed }) => removed.map((token) => `${id} took ${token} off ${target}`)),
    ...commits
      .filter(({ author, isBaseline, added }) => !PEOPLE.includes(author) && (isBaseline || !added.every(isRunToken)))
      .map(({ id }) => `a baseline landed on ${target}: ${id}`),
  ];
}

function readHistory(repo, target) {
  const log = git(repo, ['log', '-p', '-U0', '--no-renames', '--format=%x00%H %an%n%B', `refs/heads/${target}`]);
  return log
    .split('\0')
    .slice(1)
    .map((text) => {
      const [, id, author] = /^(\w+) (.*)/.exec(text);
      const lines = (sign) =>
        text.split('\n').flatMap((line) => (/^.(write|user)-/.test(line) && line[0] === sign ? line.slice(1) : []));
      return { id, author, isBaseline: /^Coppice-Baseline/m.test(text), added: lines('+'), removed: lines('-') };
    });
}

/** Once killed landings are finished, the checkout has all that its branch has, and no run's line that no landing brought. */
function checkCheckout(repo, landings) {
  const checkout = readCheckout(repo);
  const [head, index, files] = [checkout.head, checkout.index, checkout.files].map(
    (lines) => new Set(tokensOf(lines).filter(isRunToken)),
  );
  const offered = new Set(landings.flatMap(({ tokens }) => tokens));
  return Object.entries({ index, files }).flatMap(([place, tokens]) => [
    ...[...head]
      .filter((token) => !tokens.has(token))
      .map((token) => `the user's ${place} did not follow the landing of ${token}`),
    ...[...tokens]
      .filter((token) => !head.has(token) && !offered.has(token))
      .map((token) => `${token} is in the user's ${place} with no landing`),
  ]);
}
