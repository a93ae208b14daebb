// biome-ignore-all lint/suspicious/noTemplateCurlyInString: settings have templates of this form
import { expect, test } from 'vitest';
import { expandTemplate } from '../src/environment.ts';

const KNOWN = { PORT: '80', EMPTY: '', TEXT: '$PORT' };
const expand = (template) => expandTemplate({ name: 'URL', template, origin: 'a file' }, KNOWN).value;

test.each([
  ['db:$PORT/${PORT}x', 'db:80/80x'],
  ['$$PORT costs 5$', '$PORT costs 5$'],
  ['${EMPTY:-a}${UNSET:-${PORT}}${PORT:-b}', 'a8080'],
  ['$TEXT', '$PORT'],
])('the template %s gives %s', (template, value) => {
  expect(expand(template)).toBe(value);
});

test.each(['$UNSET', '${PORT', '${}', '$constructor'])('the template %s is refused with its key', (template) => {
  expect(() => expand(template)).toThrow('"env.URL", from a file');
});
