import { CoppiceError, printable } from '@coppice/core';

// A block is text between two marker lines. The markers carry the worktree's id, so that a file which only
// talks about markers is left alone. Content is handled as latin1, which keeps every byte as it is.

/** Marks a block for which a line break was added to the file. That break is removed with the block. */
const JOINED = ' joined';

export function markerPattern(id: string): string {
  return `coppice:(begin|end) ${id}`;
}

/** `content` must have no block of this id. */
export function appendBlock(content: string, id: string, text: string): string {
  const eol = content.includes('\r\n') ? '\r\n' : '\n';
  const joined = content !== '' && !content.endsWith('\n');
  const lines = [
    `<!-- coppice:begin ${id}${joined ? JOINED : ''} -->`,
    ...toBody(text).split('\n'),
    `<!-- coppice:end ${id} -->`,
  ];
  return `${content}${joined ? eol : ''}${lines.join(eol)}${eol}`;
}

/** `bodies` are what stood between the markers. Undefined if the markers do not pair up. */
export function removeBlocks(content: string, id: string): { rest: string; bodies: string[] } | undefined {
  const begin = `^[ \\t]*<!-- coppice:begin ${id}(${JOINED})? -->[ \\t]*\\r?\\n`;
  const end = `^[ \\t]*<!-- coppice:end ${id} -->[ \\t]*(?:\\r?\\n|(?![^]))`;
  const bodies: string[] = [];
  let lastWasJoined = false;
  let rest = content.replace(
    new RegExp(`${begin}([^]*?)${end}`, 'gm'),
    (block: string, joined: string | undefined, body: string, at: number) => {
      bodies.push(toBody(body));
      lastWasJoined = joined !== undefined && at + block.length === content.length;
      return '';
    },
  );
  if (lastWasJoined) rest = rest.replace(/\r?\n$/, '');
  const marker = new RegExp(markerPattern(id));
  return [rest, ...bodies].some((part) => marker.test(part)) ? undefined : { rest, bodies };
}

/** Text as it is compared: line feeds only, and none at the end. */
export function toBody(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/\n$/, '');
}

export function toLatin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function invalidSidecar(path: string, why: string, hint: string): CoppiceError {
  return new CoppiceError('INVALID_SIDECAR', `Cannot write a sidecar at "${printable(path)}": ${why}.`, { hint, path });
}

export function damagedBlock(path: string): CoppiceError {
  return new CoppiceError('INVALID_SIDECAR', `The markers of the engine's block in ${printable(path)} are damaged.`, {
    hint: 'Delete what is left of the block from that file, and from any commit of the run that has it in that state.',
    files: [path],
  });
}
