/** A logger that notes where the time of a call goes. Of the calls with one name, it keeps the last. */
export class Timeline {
  #calls = new Map();
  #events = [];

  debug = ({ ms = 0, args }, message) => this.#events.push({ message, command: args?.[0], ms });
  info = this.debug;
  warn = this.debug;

  async record(name, work) {
    this.#events = [];
    const [start, before] = [performance.now(), process.cpuUsage()];
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    const gits = this.#events.filter(({ message }) => message === 'git');
    this.#calls.set(name, { elapsed: performance.now() - start, own: (user + system) / 1000, gits });
    return result;
  }

  /** Whether the last call logged this. */
  has(message) {
    return this.#events.some((event) => event.message === message);
  }

  print(names) {
    console.log(
      '\n| the last | ms | processor ms in Node | gits | ms of each, some side by side |\n|---|--:|--:|--:|---|',
    );
    for (const name of names.filter((one) => this.#calls.has(one))) {
      const { elapsed, own, gits } = this.#calls.get(name);
      const each = gits.map(({ command, ms }) => `${command} ${ms}`).join(', ');
      console.log(`| ${name} | ${elapsed.toFixed(0)} | ${own.toFixed(0)} | ${gits.length} | ${each} |`);
    }
  }
}
