let freeTerminal: (() => void) | undefined;

/**
 * For the command: a program that embeds the library may have nobody at its terminal, and must not wait there.
 * `beforePrompt` stops whatever would write over a prompt.
 */
export function allowPrompts(beforePrompt: () => void): void {
  freeTerminal = beforePrompt;
}

/** Returns false if prompts are not allowed. */
export function preparePrompt(): boolean {
  freeTerminal?.();
  return freeTerminal !== undefined;
}
