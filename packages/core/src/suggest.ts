/** A sentence, with a space before it, that names the known word nearest to a misspelt one. Empty if none is near. */
export function didYouMean(word: string, known: readonly string[]): string {
  const [nearest] = known
    .map((name) => ({ name, distance: measureDistance(fold(word), fold(name)) }))
    .filter(({ distance }) => distance <= Math.min(3, Math.ceil(word.length / 3)))
    .sort((one, other) => one.distance - other.distance);
  return nearest ? ` Did you mean "${nearest.name}"?` : '';
}

function fold(word: string): string {
  return word.slice(0, 100).toLowerCase().replace(/[-_ ]/g, '');
}

/** Letters in the wrong order are one slip. */
function measureDistance(from: string, to: string): number {
  const sorted = (word: string): string => word.split('').sort().join('');
  return Math.min(editDistance(from, to), sorted(from) === sorted(to) ? 1 : Number.POSITIVE_INFINITY);
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_cell, at) => at);
  for (const [line, letter] of from.split('').entries()) {
    const above = row;
    row = [line + 1];
    for (let at = 0; at < to.length; at++) {
      row.push(Math.min((row[at] ?? 0) + 1, (above[at + 1] ?? 0) + 1, (above[at] ?? 0) + Number(letter !== to[at])));
    }
  }
  return row[to.length] ?? 0;
}
