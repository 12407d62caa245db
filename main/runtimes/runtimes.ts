import type { RuntimeRules } from '../analysis/findings/runtime-rules.ts';
import { ART } from './art/runtime.ts';
import { CPYTHON, PYTHON_TEXT } from './cpython/runtime.ts';
import { GHC } from './ghc/runtime.ts';
import { GO } from './go/runtime.ts';
import { JVM } from './jvm/runtime.ts';
import { LLVM } from './llvm/runtime.ts';
import { MALLOC } from './malloc/runtime.ts';
import type { Runtime } from './runtime.ts';
import { V8 } from './v8/runtime.ts';

// Every runtime. One process can have several. Where that matters, a runtime builds on those before it.
// malloc comes last, since it accounts for all that the others leave.
export const RUNTIMES: Runtime[] = [GHC, GO, CPYTHON, PYTHON_TEXT, ART, LLVM, JVM, V8, MALLOC];

export const RUNTIME_RULES: RuntimeRules[] = RUNTIMES.flatMap(({ rules }) => rules ?? []);
