import { type FrameRules, functionsNamed } from '../../analysis/calls/frame-rules.ts';
import { PACKAGES, STANDARD_LIBRARY } from './library-files.ts';

/** py-spy gives paths from the import root, so only well-known names tell the standard library. */
const SHORT_STANDARD_FILE =
  /^(?:(?:threading|selectors|socket|socketserver|ssl|runpy|subprocess|contextlib|functools)|(?:asyncio|concurrent\/futures|importlib|json|logging|multiprocessing|re)\/\w+)\.py$/;
const INTERPRETER = /^(?:_?Py[A-Z_]\w+|pymain_\w+)$/;

/** A function in a perf map has the path in its name. */
export const PYTHON_FRAMES: FrameRules = {
  isRuntime: ({ name, fullName, module, location }) =>
    STANDARD_LIBRARY.test(location?.file ?? fullName) ||
    SHORT_STANDARD_FILE.test(location?.file ?? '') ||
    INTERPRETER.test(name) ||
    (/^(?:lib)?python\d/.test(module ?? '') && !location),
  isPackage: ({ fullName, location }) => PACKAGES.test(location?.file ?? fullName),
  collector: functionsNamed('gc_collect_(?:main|region)|_PyGC_Collect'),
  collectorAdvice: '`gc.freeze()` after start-up, or a higher `gc.set_threshold`, makes it do less.',
};
