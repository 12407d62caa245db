import type { FrameRules } from '../../analysis/calls/frame-rules.ts';

/** The runtime's symbols, and the Z-encoded ones of the libraries that come with it. */
const RUNTIME_SYMBOL = /^(?:stg_|StgRun$|hs_main$|rts_eval|(?:base|ghczm\w+?)_[A-Z])/;

export const GHC_FRAMES: FrameRules = {
  isRuntime: ({ name, module }) => RUNTIME_SYMBOL.test(name) || /^GHC\./.test(module ?? ''),
  // A cost centre without a line was not compiled with the program.
  isPackage: ({ module, location }) =>
    location
      ? /^libraries\/.*\.hsc?$/.test(location.file)
      : /^(?:Data|Control|System|Foreign)\./.test(module ?? ''),
  collector: /^(?:GC|GarbageCollect|gcWorkerThread|evacuate1|scavenge_block1?)$/,
  idle: /^IDLE$/,
  collectorAdvice: 'A larger allocation area, such as `+RTS -A64m`, makes collections rarer.',
};
