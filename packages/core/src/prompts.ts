let clearTerminal: (() => void) | undefined;

/**
 * Lets git and ssh ask on the terminal. Only the CLI calls this: a program that embeds the library may run unattended.
 * `beforePrompt` stops any output that would write over a prompt.
 */
export function allowPrompts(beforePrompt: () => void): void {
  clearTerminal = beforePrompt;
}

/** Returns false if prompts are not allowed. */
export function preparePrompt(): boolean {
  clearTerminal?.();
  return clearTerminal !== undefined;
}
