import { invalidArgument } from '@coppice/core';

/** Returns commander's parser for a flag whose value is a whole number. */
export function wholeNumber(flag: string, hint: string): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text)) return Number(text);
    throw invalidArgument(`${flag} must be a number, not "${text}".`, hint);
  };
}
