// Preloaded with `node --require`, this makes one step of a process go wrong. Coppice itself has no such switch.
//   FAULT=kill:N     SIGKILL at step N. Each write to the file system is a step, and each git is two: before and during.
//   FAULT=full:N     from write N on, no file or folder can be made
//   FAULT=readonly   nothing under COPPICE_HOME can be changed
//   FAULT=user:N     the shell script in FAULT_SCRIPT runs just before git number N starts
//   FAULT=script:N   it runs at step N
//   FAULT=nogit:N    git number N is killed before it does anything
//   FAULT=lategit:N  git number N does its work, and is killed before it can say so
//   FAULT=count      prints the steps on stderr at exit
const childProcess = require('node:child_process');
const fs = require('node:fs');

const [mode, at] = process.env.FAULT.split(':');
const MAKERS = ['writeFileSync', 'appendFileSync', 'mkdirSync', 'copyFileSync', 'cpSync'];
const steps = [];
let inside = false;

function step(kind) {
  if (steps.push(kind) !== Number(at)) return;
  if (mode === 'kill') process.kill(process.pid, 'SIGKILL');
  if (mode === 'script') runScript();
}

function runScript() {
  childProcess.spawnSync('sh', ['-c', process.env.FAULT_SCRIPT], { stdio: 'ignore' });
}

function fail(cause, name, path, options) {
  // As Node does on a real disk, a recursive mkdir hides the cause.
  const code = name === 'mkdirSync' && options?.recursive ? 'ENOENT' : cause;
  throw Object.assign(new Error(`${code}: ${name} '${path}'`), { code, syscall: name.replace('Sync', ''), path });
}

for (const name of [...MAKERS, 'renameSync', 'rmSync', 'rmdirSync', 'unlinkSync']) {
  const real = fs[name];
  fs[name] = (path, ...others) => {
    // One of these may call another. A folder that is there already, or a file that is not, is no write.
    const idle = name === 'mkdirSync' ? fs.existsSync(path) : /^(rm|unlink)/.test(name) && !fs.existsSync(path);
    if (inside || idle) return real(path, ...others);
    step(name);
    if (mode === 'full' && steps.length >= Number(at) && MAKERS.includes(name)) fail('ENOSPC', name, path, others[0]);
    if (mode === 'readonly' && String(path).startsWith(process.env.COPPICE_HOME)) fail('EROFS', name, path, others[0]);
    inside = true;
    try {
      return real(path, ...others);
    } finally {
      inside = false;
    }
  };
}

const { spawn } = childProcess;
childProcess.spawn = (file, ...others) => {
  if (file !== 'git' || mode === 'full') return spawn(file, ...others);
  step('git');
  const isChosen = steps.filter((kind) => kind === 'git').length === Number(at);
  if (isChosen && mode === 'user') runScript();
  const dying = isChosen && { nogit: 'kill -9 $$', lategit: 'git "$@"; kill -9 $$' }[mode];
  const child = dying ? spawn('sh', ['-c', dying, 'sh', ...others[0]], others[1]) : spawn(file, ...others);
  // By then git has its input, and goes on by itself.
  process.nextTick(() => step('during git'));
  return child;
};

if (mode === 'count') process.on('exit', () => fs.writeSync(2, `\nsteps: ${steps.join()}\n`));
require('node:module').syncBuiltinESMExports();
