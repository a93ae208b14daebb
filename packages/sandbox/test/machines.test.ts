// Each test builds a machine of its own in namespaces: its network, its resolver and its /dev/net/tun.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  BIN,
  findLitter,
  findProgram,
  freshPath,
  makeRepo,
  PROJECT,
  start,
  startCoppice,
  testHome,
} from '../../../fixtures/index.ts';
import { HAS_ORDINARY_USER } from '../../../fixtures/ordinary-user.ts';
import { ask, HAS_SANDBOX, serve } from '../../../fixtures/sandbox.ts';

const CAN_BUILD = HAS_SANDBOX && process.getuid?.() === 0 && HAS_ORDINARY_USER && findProgram('ip') !== undefined;
const HOSTS = `'${process.execPath}' '${join(PROJECT, 'fixtures/agents/network-hosts.mjs')}'`;
const USERS = { root: 0, 'an ordinary user': 65_534 };

/** One other host, 10.77.0.2, whose name only a resolver on 127.0.0.53 knows. */
const NETWORK = `
  far=$( (unshare --net sh -c 'echo $$; exec "$@"' sh ${HOSTS} far &) 2>/dev/null | head -n 2 | head -n 1)
  ip link add near type veth peer name far netns "$far"
  ip address add 10.77.0.1/24 dev near; ip link set near up; ip route add default via 10.77.0.2
  nsenter --target "$far" --net sh -ec 'ip address add 10.77.0.2/24 dev far; ip link set far up'
  (${HOSTS} resolver 2>/dev/null &) | head -n 1 >/dev/null
  echo 'nameserver 127.0.0.53' > /dev/net/resolv.conf; mount --bind /dev/net/resolv.conf /etc/resolv.conf`;

/** Runs `script` as `user`, with the built command as `coppice`. `prepare` runs before it, as root. */
async function onMachine(repo: { path: string }, user: number, prepare: string, script: string) {
  const copy = freshPath('dist');
  cpSync(dirname(BIN), copy, { recursive: true, filter: (path) => !/(types|coppice-janitor\.js)$/.test(path) });
  writeFileSync(join(copy, 'package.json'), '{ "type": "module" }');
  symlinkSync('bin.cjs', join(copy, 'coppice'));
  execFileSync('chown', ['-hR', `${user}:${user}`, testHome().root]);
  const machine = `ip link set lo up; mount -t tmpfs tmpfs /dev/net; mknod -m 666 /dev/net/tun c 10 200\n${prepare}
    exec setpriv --reuid ${user} --regid ${user} --clear-groups sh -c "$1"`;
  const options = { cwd: repo.path, env: { PATH: `${copy}:${dirname(process.execPath)}:${process.env.PATH}` } };
  const ended = await start('unshare', ['--mount', '--net', 'sh', '-ec', machine, 'sh', script], options).done;
  execFileSync('chown', ['-hR', '0:0', testHome().root]);
  return ended;
}

describe.skipIf(!CAN_BUILD)('on a machine of its own', () => {
  test.each(Object.entries(USERS))('%s gets a sandbox with DNS and outbound connections', async (_name, user) => {
    const agent = `id -u; ${ask(80, 'far.test')}; ${ask(5432)}; ${serve(3000, 'mine')}; ${ask(3000)}; echo
      coppice lock db -- echo locked; coppice whoami --json | grep -c '"sandboxed": true'
      echo work > a.txt; [ -w "$1" ] || echo read-only`;
    const repo = makeRepo({ 'agent.sh': agent, '.coppice.yaml': 'sandbox: { hostPorts: [5432], publish: [3000] }' });
    const script = `${serve(5432, 'database ')}; coppice run --branch fix -- sh agent.sh "$PWD"`;

    const { stdout, stderr } = await onMachine(repo, user, NETWORK, script);

    expect(stdout, stderr).toBe(`${user}\nfar\ndatabase mine\nlocked\n1\nread-only\n`);
    expect(repo.show('fix', 'a.txt')).toBe('work\n');
  });

  test.skipIf(!findProgram('ssh'))(
    "an ordinary user's ssh reads a system config that includes other files",
    async () => {
      const config = `mount -t tmpfs tmpfs /etc/ssh; mkdir /etc/ssh/parts; echo 'Port 2222' > /etc/ssh/policy
      echo 'Include /etc/ssh/parts/*.conf' > /etc/ssh/ssh_config; echo 'Include policy' > /etc/ssh/parts/50.conf`;
      const script = 'coppice run --sandbox -- ssh -G far.test | grep ^port';
      const { stdout, stderr } = await onMachine(makeRepo(), 65_534, config, script);
      expect(stdout, stderr).toBe('port 2222\n');
    },
  );

  test('with no route out, a sandbox still starts, and still reaches hostPorts', async () => {
    const repo = makeRepo({ 'ask.sh': ask(5432) });
    const script = `${serve(5432, 'database')}; coppice run --sandbox -- sh ask.sh
      echo 'sandbox: { hostPorts: [5432] }' > .coppice.yaml; coppice run -- sh ask.sh`;
    const { stdout, stderr } = await onMachine(repo, 0, '', script);
    expect(stdout, stderr).toBe('ECONNREFUSED\ndatabase');
    expect(stderr).toContain('no default route');
  });

  test('an unusable /dev/net/tun fails the create with its remedy, and network: none does without it', async () => {
    const repo = makeRepo();
    const script = `coppice doctor; coppice run --sandbox --json -- echo unconfined
      echo 'sandbox: { network: none }' > .coppice.yaml; coppice run -- echo confined`;

    const { stdout, stderr } = await onMachine(repo, 65_534, 'chmod 600 /dev/net/tun', script);

    expect(stdout).toMatch(/note: .*\n.*chmod 666 \/dev\/net\/tun.*SANDBOX_UNAVAILABLE.*chmod 666.*\nconfined\n$/s);
    expect(stdout + stderr).not.toContain('unconfined');
    expect(findLitter(repo)).toEqual([]);
  });
});

test.skipIf(!HAS_SANDBOX)(
  'refused namespaces fail the create with the setting to change, and leave nothing',
  async () => {
    const repo = makeRepo();
    // The limit is that of the new user namespace alone.
    const script = 'echo 0 > /proc/sys/user/max_pid_namespaces; exec "$@"';
    const refuse = (...args: string[]) =>
      start('unshare', ['--map-root-user', 'sh', '-ec', script, 'sh', process.execPath, BIN, '--json', ...args], {
        cwd: repo.path,
      }).done.then(({ stdout }) => JSON.parse(stdout));
    const hint = expect.stringContaining('sysctl -w user.max_pid_namespaces=');

    expect(await refuse('doctor')).toMatchObject({ healthy: true, sandboxObstacle: { hint } });
    expect(await refuse('run', '--sandbox', '--', 'true')).toMatchObject({
      error: { code: 'SANDBOX_UNAVAILABLE', hint },
    });
    expect(findLitter(repo)).toEqual([]);
  },
);

test.skipIf(process.platform !== 'linux')('missing programs are named with their packages, by doctor too', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'sandbox: true' });
  const PATH = freshPath('bin');
  mkdirSync(PATH);
  for (const name of ['git', 'nsenter', 'setpriv', 'mkfifo']) symlinkSync(findProgram(name), join(PATH, name));
  const call = async (...args: string[]) =>
    JSON.parse((await startCoppice(repo, ['--json', ...args], { env: { PATH } }).done).stdout);
  const hint = expect.stringContaining('apt install bubblewrap passt');

  expect(await call('doctor')).toMatchObject({ healthy: false, findings: [{ problem: 'sandbox-unavailable', hint }] });
  expect(await call('create')).toMatchObject({ error: { code: 'SANDBOX_UNAVAILABLE', hint } });
  expect(findLitter(repo)).toEqual([]);
});
