// The interpreted Java frames of each thread that is attached to ART.
import type { Memory } from '../../target/memory.ts';
import type { NativeThread, Target } from '../../target/target.ts';
import { ListWalker, pointerAt, WORD } from '../../unwind/shadow/list.ts';
import { type Cut, cutOf, type ShadowContext, type ShadowStack } from '../../unwind/shadow/stack.ts';
import { Methods, SHADOW_FRAME } from './methods.ts';

const LIBRARY = /^libartd?\.so/;
/** `art::Runtime::instance_`, for a program that has ART linked in. */
const RUNTIME_SYMBOL = '_ZN3art7Runtime9instance_E';

const FRAGMENT = { quickFrame: 0, link: 8, shadowFrame: 16, bytes: 24 };
/** The low bits of `quickFrame` are tags. */
const QUICK_TAGS = 3;
/** An art::Thread starts with small fields, its kernel id among them. Later comes a pointer to itself. */
const THREAD = { ids: [12, 16], selfFrom: 96, selfTo: 512, fragmentBeforeSelf: 48 };
const MAX_STACK_SEARCHED = 2 ** 20;

const COMPILED: Cut = {
  end: 'no-rule',
  cutReason: 'it also has compiled or nterp Java frames, which are not read',
};

function fragmentIn(memory: Memory, candidate: number, id: number): number | null {
  if (candidate % WORD !== 0 || !memory.has(candidate, THREAD.selfFrom)) return null;
  if (!THREAD.ids.some((field) => memory.u32(candidate + field) === id)) return null;
  for (let self = candidate + THREAD.selfFrom; self < candidate + THREAD.selfTo; self += WORD)
    if (pointerAt(memory, self) === candidate) return self - THREAD.fragmentBeforeSelf;
  return null;
}

/** ART passes the thread to nearly every function, so it is found on the stack, by its shape. */
function topFragment({ memory, architecture }: Target, { id, registers }: NativeThread): number | null {
  const sp = registers[architecture.sp] ?? 0;
  const end = sp + Math.min(memory.extent(sp), MAX_STACK_SEARCHED);
  for (let slot = sp - (sp % WORD); slot < end; slot += WORD) {
    const fragment = fragmentIn(memory, pointerAt(memory, slot), id);
    if (fragment !== null) return fragment;
  }
  return null;
}

export function readArtStacks(target: Target, context: ShadowContext): ShadowStack[] {
  const { memory, modules, threads } = target;
  const hasArt =
    context.moduleNames.some((name) => LIBRARY.test(name)) ||
    modules.some((module) => module.record.isExecutable && module.addressOf(RUNTIME_SYMBOL) !== null);
  if (!hasArt) return [];

  const walker = new ListWalker(memory);
  const methods = new Methods(memory);
  const stacks = threads.flatMap((thread): ShadowStack[] => {
    const top = topFragment(target, thread);
    if (top === null) return [];
    const fragments = walker.walk(top, FRAGMENT);
    const lists = fragments.nodes.map((fragment) =>
      walker.walk(pointerAt(memory, fragment + FRAGMENT.shadowFrame), SHADOW_FRAME),
    );
    // A fragment is saved in the native frame that started the next, which places frames kept on the heap.
    const frames = lists.flatMap(({ nodes }, at) => [
      { record: null, address: fragments.nodes[at] },
      ...nodes.map((address) => ({ record: methods.frameAt(address), address })),
    ]);
    const end = [...lists, fragments].find((list) => list.end !== 'complete')?.end ?? 'complete';
    const hasCompiled = fragments.nodes.some(
      (one) => pointerAt(memory, one + FRAGMENT.quickFrame) > QUICK_TAGS,
    );
    return [{ thread, frames, cut: cutOf('Java', end) ?? (hasCompiled ? COMPILED : null) }];
  });
  if (stacks.length === 0) context.warn('ART is loaded, but none of its threads was found in the dump.');
  if (methods.lacksNames)
    context.warn(
      'Some Java methods have no names: their dex file is compact, damaged or not in the dump. A core has mapped files only if /proc/PID/coredump_filter asks for them.',
    );
  return stacks;
}
