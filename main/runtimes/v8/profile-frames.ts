import { type FrameRules, functionsNamed } from '../../analysis/calls/frame-rules.ts';

const ENGINE_FUNCTION =
  /^(?:v8::|node::|Builtins_|(?:Builtin|BytecodeHandler|Stub|Handler):|\((?:root|V8 API|[A-Z_]+)\)$)/;
const ENGINE_MODULE = /^(?:node$|libnode\.|libv8)/;
/** Without its source, a function in a perf map has the path in its name. */
const PACKAGE = /(?:^|[\\/])node_modules[\\/]/;

export const V8_FRAMES: FrameRules = {
  isRuntime: ({ name, module, location }) =>
    ENGINE_FUNCTION.test(name) ||
    (location ? location.file.startsWith('node:') : ENGINE_MODULE.test(module ?? '')),
  isPackage: ({ fullName, location }) => PACKAGE.test(location?.file ?? fullName),
  collector: functionsNamed(
    '\\(garbage collector\\)|M(?:in|aj)orGC',
    'v8::internal::Heap::(?:CollectGarbage|PerformGarbageCollection)',
    'v8::internal::(?:Scavenger(?:Collector)?|MarkCompactCollector|ConcurrentMarking|Sweeper)',
  ),
  idle: /^\(idle\)$/,
  collectorAdvice:
    '`node --heap-prof` shows what allocates, and a larger `--max-semi-space-size` makes collections rarer. Near `--max-old-space-size` they never stop, so check for a leak too.',
};
