// The fields of the runtime's records that goroutines are read by.
import type { Descriptors } from './descriptors.ts';

export type Layout = ReturnType<typeof readLayout>;

export function readLayout(types: Descriptors) {
  const { elem, c, ...links } = types.offsets('sudog', 'g', 'next', 'waitlink', 'elem', 'c');
  return {
    g: types.offsets(
      'g',
      'stack.lo',
      'stack.hi',
      '_panic',
      '_defer',
      'm',
      'sched.sp',
      'sched.pc',
      'sched.g',
      'sched.ctxt',
      'sched.lr',
      'syscallsp',
      'syscallpc',
      'param',
      'atomicstatus',
      'goid',
      'waitreason',
      'sig',
      'sigcode0',
      'sigcode1',
      'gopc',
      'startpc',
      'waiting',
    ),
    m: types.offsets('m', 'g0', 'gsignal', 'procid', 'curg', 'incgo', 'vdsoSP', 'vdsoPC'),
    // From 1.26 these two have a second word, which stays while the collector hides the first.
    sudog: {
      ...links,
      elem: types.offsetOf('sudog', 'elem.vu') ?? elem,
      c: types.offsetOf('sudog', 'c.maybeTraceablePtr.vu') ?? c,
    },
    panic: types.offsets('_panic', 'arg', 'link', 'goexit'),
  };
}
