let send = (text: string): void => void process.stderr.write(text);

/** Every remark, warning and log line goes through here. */
export function writeStderr(text: string): void {
  send(text);
}

/** The process of a background run has no stderr of its own. */
export function redirectStderr(to: (text: string) => void): void {
  send = to;
}
