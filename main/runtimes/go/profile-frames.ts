import { type FrameRules, functionsNamed } from '../../analysis/calls/frame-rules.ts';

const STANDARD_PACKAGES =
  'archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode|unique|weak';
const STANDARD = new RegExp(`^(?:${STANDARD_PACKAGES})(?:/[a-z\\d/]+)?\\.`);
/** Without a file, `path.join` or `io.acme.Cart` could be of another language. */
const PLAINLY_STANDARD = new RegExp(`^(?:runtime\\.|(?:${STANDARD_PACKAGES})(?:/[a-z\\d/]+\\.|\\.\\(\\*))`);
const RUNTIME_ASSEMBLY = /(?:^|\/)(?:runtime|internal\/bytealg)\/\w+\.s$/;
const DEPENDENCY = /(?:@v\d[^/]*|(?:^|\/)vendor)\/.*\.(?:go|s)$/;

export const GO_FRAMES: FrameRules = {
  isRuntime: ({ name, location }) =>
    location
      ? /\.(?:go|s)$/.test(location.file) && (STANDARD.test(name) || RUNTIME_ASSEMBLY.test(location.file))
      : PLAINLY_STANDARD.test(name),
  isPackage: ({ location }) => DEPENDENCY.test(location?.file ?? ''),
  collector: functionsNamed(
    'runtime\\.(?:gcBgMarkWorker|gcAssistAlloc|gcDrainN?|gcStart|gcMarkDone|gcMarkTermination|bgsweep|sweepone|wbBufFlush|_GC)',
  ),
  lock: functionsNamed(
    '(?:internal/)?sync\\.\\(\\*(?:RW)?Mutex\\)\\.(?:R?Lock|R?Unlock|lockSlow|unlockSlow)',
  ),
  waiting: functionsNamed('runtime\\.gopark'),
  collectorAdvice:
    'A heap profile’s `alloc_space` shows what allocates, and a higher `GOGC` makes collections rarer. Near `GOMEMLIMIT` they never stop.',
};
