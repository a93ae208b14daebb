import { styleText } from 'node:util';
import { printable } from '@coppice/core';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** The style is kept apart from the text, so that all text can be made printable before it is coloured. */
export type Span = string | { text: string; style: Style | undefined };

export type Line = string | readonly Span[];

/** Node 20's `styleText` colours whatever the stream is. */
export function hasColor(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

export function renderLine(line: Line, color: boolean, escapeText: (text: string) => string = printable): string {
  const spans = typeof line === 'string' ? [line] : line;
  return spans
    .map((span) => {
      const text = escapeText(textOf(span));
      const style = typeof span === 'string' ? undefined : span.style;
      return color && style && text ? styleText(style, text, { validateStream: false }) : text;
    })
    .join('');
}

export function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text;
}
