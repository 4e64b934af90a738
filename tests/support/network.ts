import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { ListenOptions, NetConnectOpts } from 'node:net';
import { join } from 'node:path';

const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
const PRIVATE = ['--user', '--map-root-user', '--net', '--mount'];
const AS_ORDINARY_USER = ['unshare', '--map-user=1000', '--map-group=1000'];

/** Why this computer cannot make namespaces; undefined if it can. */
export function namespaceProblem() {
  if (process.platform !== 'linux') return 'network namespaces need Linux';
  const { status, stderr } = spawnSync('unshare', [...PRIVATE, ...AS_ORDINARY_USER, 'true'], { env });
  return status === 0 ? undefined : `namespaces cannot be made: ${String(stderr).trim()}`;
}

const enter = ({ pid }: ChildProcess) => [
  ...['nsenter', `--target=${pid}`, '--user', '--preserve-credentials', '--net', '--mount'],
];

function asRoot(holder: ChildProcess, script: string, ...values: string[]) {
  const [program = '', ...args] = enter(holder);
  execFileSync(program, [...args, 'sh', '-ec', script, 'sh', ...values], { env });
}

/**
 * A hub with a cable to each machine, all in namespaces of their own, so the computer's network is untouched.
 * A machine reaches the hub alone, and has an empty disk of its own in place of the folder `unshared`.
 */
export async function openNetwork(
  names: string[],
  { scratch, unshared }: { scratch: string; unshared: string },
) {
  const started: ChildProcess[] = [];
  /** Resolves once the command has printed something. Each ends with its standard input, so none outlives the test. */
  async function start([program = '', ...args]: string[]) {
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    started.push(child);
    await new Promise((resolve, reject) => {
      child.stdout.once('data', resolve);
      child.once('close', () => reject(new Error(`${program} ${args.join(' ')} ended.`)));
    });
    return child;
  }
  const hold = ['sh', '-c', 'echo; exec cat'];
  const hub = await start(['unshare', ...PRIVATE, ...hold]);
  const hosts = join(scratch, 'hosts');
  writeFileSync(hosts, names.map((name, index) => `10.47.${index}.2 ${name}\n`).join(''));
  asRoot(
    hub,
    'ip link set lo up; echo 0 > /proc/sys/net/ipv4/ip_forward; mount --bind "$1" /etc/hosts',
    hosts,
  );

  const machines = [];
  for (const [index, name] of names.entries()) {
    const holder = await start([...enter(hub), 'unshare', '--net', '--mount', ...hold]);
    const [hubAddress, address] = [`10.47.${index}.1`, `10.47.${index}.2`];
    const cable = `ip link add "$1" type veth peer name eth0 netns "$2"; ip addr add "$3/30" dev "$1"; ip link set "$1" up`;
    asRoot(hub, cable, name, String(holder.pid), hubAddress);
    const plug =
      'ip link set lo up; ip addr add "$1/30" dev eth0; ip link set eth0 up; mount -t tmpfs disk "$2"';
    asRoot(holder, plug, address, unshared);
    machines.push({ name, address, hubAddress, wrapper: [...enter(holder), ...AS_ORDINARY_USER] });
  }

  const inHub = (command: string[]) => start([...enter(hub), ...AS_ORDINARY_USER, ...command]);
  return {
    machines,
    /** Their /etc/hosts. */
    hostsFile: hosts,
    /** Runs nginx in the hub, with this file in its `http` block. */
    async startNginx(included: string) {
      const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
        (use) => `${use}_temp_path ${use};`,
      );
      const config = `pid nginx.pid; error_log stderr crit; events {} http { access_log off; ${folders.join(' ')} include "${included}"; }`;
      writeFileSync(join(scratch, 'nginx.conf'), config);
      const script = 'nginx -e stderr -p "$1" -c nginx.conf; echo; cat; kill "$(cat "$1/nginx.pid")"';
      await inHub(['sh', '-ec', script, 'sh', scratch]);
    },
    async relayInHub(pairs: (readonly [from: ListenOptions, to: NetConnectOpts])[]) {
      const script = `const { relay } = await import(process.argv[1]);
        for (const pair of JSON.parse(process.argv[2])) await relay(...pair);
        process.stdin.on('end', () => process.exit()).resume();
        console.log();`;
      const module = new URL('relay.js', import.meta.url).href;
      await inHub([process.execPath, '--input-type=module', '-e', script, module, JSON.stringify(pairs)]);
    },
    async close() {
      const running = started.filter(({ exitCode }) => exitCode === null);
      await Promise.all(running.map((child) => (child.stdin?.end(), once(child, 'exit'))));
    },
  };
}
