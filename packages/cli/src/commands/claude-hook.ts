import { text } from 'node:stream/consumers';
import { toCoppiceError } from '@coppice/core';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import { printError, printJson, printPath, printWarnings } from '../terminal/print.ts';

/** The status by which a hook makes Claude Code drop a prompt. With any other it shows the error and goes on. */
const BLOCK = 2;

/** What the hooks of `coppice claude install` run. Claude Code gives the event on stdin. Returns the exit status. */
export async function answerClaudeHook(): Promise<number> {
  const style = { json: false, verbose: false };
  try {
    const [{ answerHook }, input] = await Promise.all([import('@coppice/claude/hook'), text(process.stdin)]);
    const { path, message, refusal, warnings = [] } = await answerHook(input, cancelOnInterrupt());
    printWarnings(warnings);
    if (path) printPath(path);
    if (message) printJson({ systemMessage: message });
    if (refusal) printError(refusal, style);
    return refusal ? BLOCK : 0;
  } catch (error) {
    printError(toCoppiceError(error), style);
    return 1;
  }
}
