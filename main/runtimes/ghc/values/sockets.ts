// The `SockAddr` of the `network` package, from version 3.
import { SocketAddress } from 'node:net';
import type { Constructor, ValueReader } from './reader.ts';

const INET = /^network-(?![012]\.)[^:]*:Network\.Socket\.Types\.SockAddrInet(6?)$/;

/** Null for anything else, and for an address with a thunk in it. A Unix socket's reads well as a constructor. */
export function showSocketAddress(
  reader: ValueReader,
  closure: number,
  { fullName, info }: Constructor,
): string | null {
  const match = INET.exec(fullName);
  if (!match) return null;
  const { memory } = reader;
  const unboxed = (box: number): number | null =>
    reader.constructorAt(box)?.known.startsWith('Word') ? reader.wordAddress(box, 0) : null;
  const children = (parent: number): number[] =>
    Array.from({ length: Math.min(4, reader.constructorAt(parent)?.info.pointers ?? 0) }, (_, at) =>
      reader.child(parent, at),
    );
  // Where each number is: the port, the host or flow, and the scope. An IPv6 host is a tuple before the scope.
  const [words, boxes] = [reader.wordAddress(closure, 0), children(closure)];
  const isPacked = info.nonPointers > 0;
  const [port, host, scope] = isPacked
    ? [words, words + 4, words + 8]
    : [0, 1, 3].map((at) => (at < boxes.length ? unboxed(boxes[at]) : null));
  if (port === null) return null;
  const portText = memory.u32(port) & 0xffff;
  if (!match[1]) return host === null ? null : `${memory.bytes(host, 4).join('.')}:${portText}`;

  const parts = children(boxes.at(isPacked ? 0 : 2) ?? 0).flatMap((box) => unboxed(box) ?? []);
  if (parts.length !== 4 || scope === null) return null;
  const groups = parts.map((part) => memory.u32(part)).flatMap((part) => [part >>> 16, part & 0xffff]);
  const { address } = new SocketAddress({
    family: 'ipv6',
    address: groups.map((group) => group.toString(16)).join(':'),
  });
  return `[${address}${memory.u32(scope) ? `%${memory.u32(scope)}` : ''}]:${portText}`;
}
