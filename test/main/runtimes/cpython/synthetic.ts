// A tiny Python 3.12, laid out by the fields of its structs, since a real heap has the interpreter in it.
import { coreOf, executableOf } from '../../../fuzz/elf.ts';
import { type Field, struct, u32, u8, words } from '../ghc/synthetic.ts';

const BASE = 0x7f00_0000_0000;
const [READY, HEAP_TYPE, COLLECTED, METATYPE, MANAGED] = [1 << 12, 1 << 9, 1 << 14, 2 ** 31, 24];

/** `refersTo` are other nodes. A global or C code can hold it too. */
export interface Node {
  refersTo: number[];
  isGlobal: boolean;
  isOfC: boolean;
}

/** Each node is a `sys.Node` with a list in its attribute `links`. Gives their addresses. */
export function pythonWith(nodes: Node[], minor = 12) {
  const memory = Buffer.alloc(2 ** 15 + nodes.length * 512);
  let end = 64;
  const put = (address: number, ...fields: Field[]) => void struct(...fields).copy(memory, address - BASE);
  function add(...fields: Field[]) {
    const address = BASE + end;
    end += Math.ceil(struct(...fields).copy(memory, end) / 16) * 16;
    return address;
  }
  const metatype = BASE + end;
  function type(name: string, basicSize: number, itemSize = 0, flags = 0, dictOffset = 0) {
    const address = add(1, metatype, words(115));
    put(address + 24, add(Buffer.from(`${name}\0`)), basicSize, itemSize);
    put(address + 168, READY + flags);
    put(address + 288, dictOffset);
    return address;
  }
  type('type', 920, 40, METATYPE, 264);
  const [STR, INT, TUPLE] = [type('str', 64), type('int', 24, 4), type('tuple', 24, 8, COLLECTED)];
  const [LIST, DICT] = [type('list', 40, 0, COLLECTED), type('dict', 48, 0, COLLECTED)];
  const [MODULE, SPEC] = ['module', 'ModuleSpec'].map((name) => type(name, 24, 0, COLLECTED, 16));
  const interpreter = add(words(128));
  const links = [interpreter + 136];
  const tracked = (...fields: Field[]) => links[links.push(add(0, 0, ...fields)) - 1] + 16;
  const str = (text: string) => add(1, STR, text.length, 0, 0x64, Buffer.from(`${text}\0`));
  function keys(entries: Record<string, number>) {
    const pairs = Object.entries(entries).flatMap(([key, value]) => [str(key), value]);
    return add(1, u8(3), u8(3), u8(1), u32(0), 0, pairs.length / 2, 0, ...pairs, words(10 - pairs.length));
  }
  const dict = (entries) => tracked(1, DICT, Object.keys(entries).length, 0, keys(entries), 0);
  const list = (items: number[]) => tracked(1, LIST, items.length, add(...items, 0), items.length);

  const NODE = type('Node', 16, 0, HEAP_TYPE + COLLECTED + MANAGED);
  put(NODE + 264, dict({ __module__: str('sys') }));
  put(NODE + 872, str('Node'), keys({ links: 0 }));
  const addresses = nodes.map(({ isGlobal, isOfC }, at) => {
    const referrers = nodes.flatMap(({ refersTo }) => refersTo).filter((other) => other === at);
    add(0, 0);
    return tracked(referrers.length + Number(isGlobal) + Number(isOfC), NODE);
  });
  nodes.forEach(({ refersTo }, at) =>
    put(addresses[at] - 24, add(list(refersTo.map((to) => addresses[to]))) - 1),
  );

  const sys = tracked(1, MODULE, 0);
  const modules = dict({ sys });
  const globals = dict({
    modules,
    version_info: tracked(1, TUPLE, 2, add(1, INT, 8, 3), add(1, INT, 8, minor)),
    __spec__: tracked(1, SPEC, dict({ name: str('sys') })),
    Node: NODE,
    KEPT: list(addresses.filter((_, at) => nodes[at].isGlobal)),
  });
  put(sys + 16, globals);
  put(interpreter + 944, modules);
  links.forEach((link, at) => put(link, links[(at + 1) % links.length], links.at(at - 1)));
  const symbols = {
    _PyRuntime: add(words(5), interpreter),
    Py_Version: add(0x030c00f0),
    Py_GetVersion: BASE,
  };
  const threads = [{ id: 1, registers: { rsp: BASE + memory.length } }];
  const pieces: [number, Buffer][] = [[BASE, memory]];
  return { addresses, bytes: end, files: { input: coreOf(pieces, threads), exe: executableOf(symbols) } };
}
