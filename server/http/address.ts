import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';
import type { Context } from 'hono';

const NEARBY = new BlockList();
for (const subnet of [
  '127.0.0.0/8',
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::1/128',
  'fc00::/7',
]) {
  const [start = '', bits] = subnet.split('/');
  NEARBY.addSubnet(start, Number(bits), isIPv6(start) ? 'ipv6' : 'ipv4');
}

/** Where a request came from. Only a peer on a private network can be a proxy, whose word then counts. */
export function addressBehind(peer: string, forwardedFor = ''): string {
  const forwarded = forwardedFor.split(',').at(-1)?.trim() ?? '';
  return isIP(forwarded) && NEARBY.check(peer, isIPv6(peer) ? 'ipv6' : 'ipv4') ? forwarded : peer;
}

export function addressOf({ env, req }: Context): string {
  const peer = (env as { incoming?: IncomingMessage } | undefined)?.incoming?.socket.remoteAddress ?? '';
  return addressBehind(peer, req.header('x-forwarded-for'));
}
