import { ignoresHangup } from '@coppice/runtime';

const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** People press Ctrl-C several times to stop an agent, and the last press must not cancel the delivery. */
export const DELIVERY_GRACE_MS = 5000;

let listening = false;
let current: { controller: AbortController; from: number } | undefined;
let received: NodeJS.Signals | undefined;

/** nohup ignores SIGHUP, but Node resets that as it starts. */
export function honorNohup(): void {
  if (ignoresHangup()) process.on('SIGHUP', () => {});
}

/** From now on an interrupt aborts the returned signal, and no longer ends the process. */
export function cancelOnInterrupt(graceMs = 0): AbortSignal {
  if (!listening) for (const signal of SIGNALS) process.on(signal, interrupt);
  listening = true;
  current = { controller: new AbortController(), from: performance.now() + graceMs };
  return current.controller.signal;
}

/** While a command runs, interrupts go to it and cancel nothing here. */
export function leaveInterruptsToCommand(): void {
  current = undefined;
}

export function interruptedBy(): NodeJS.Signals | undefined {
  return received;
}

function interrupt(signal: NodeJS.Signals): void {
  if (signal === 'SIGHUP' && ignoresHangup()) return;
  if (!current || performance.now() < current.from) return;
  received = signal;
  current.controller.abort();
}
