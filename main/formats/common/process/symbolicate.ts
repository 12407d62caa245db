import { type SourceLocation, wholeLine } from '../../../../shared/source/location.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import type { SourceFrame } from '../../../debuginfo/debug-info.ts';
import { IntList } from '../../../models/columns.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { RUNTIMES } from '../../../runtimes/runtimes.ts';
import { rangeAt } from '../../../target/module.ts';
import type { RawFrame, RawFrames } from '../../../unwind/raw-frames.ts';
import type { Image } from './image.ts';

// What belongs to a system or a language, and not to the program. Names and paths count for static linking.
const SYSTEM_MODULE =
  /^(?:\[vdso\]|ld-.*\.so|lib(?:c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+(?:abi)?|unwind)[.-]|libsystem_|(?:ntdll|kernel32|kernelbase|ucrtbase)\.dll)/i;
const SYSTEM_SOURCE =
  /^\/rustc\/|^\/usr\/(?:lib\/gcc|include)\/|(?:^|\/)(?:sysroot\/usr\/include|sysdeps|libstdc\+\+-v3|library\/(?:std|core|alloc|panic_\w+))\//;
const SYSTEM_FUNCTION =
  /^(?:_start|abort|g?signal|raise|(?:__)?pthread_kill.*|__(?:GI_|libc_|assert_|cxa_|cxxabiv1::|stack_chk_|fortify_|rust_).*|malloc_printerr|rust_panic)$/;
/** The program's own closures get inlined into these, so they say nothing of the frames within them. */
const SYSTEM_NAMESPACE = /^(?:std|core|__gnu_cxx)::/;

const UNNAMED: SourceFrame = {
  function: null,
  shortName: null,
  file: null,
  line: null,
  column: null,
  inlined: false,
};

function locationOf({ file, line }: SourceFrame): SourceLocation | null {
  // DWARF's columns count bytes and have no end, so a whole line is marked.
  return file && line ? wholeLine(file, line) : null;
}

function frameOf(
  { pc, lookupPc, method, isSignal }: RawFrame,
  image: Image | undefined,
  source: SourceFrame,
  host: SourceFrame,
  isHaskell: boolean,
): FrameRecord {
  const address = formatAddress(pc - (image?.bias ?? 0));
  // Named by its start, a function is one box in a flame graph wherever in it the frames were.
  // Haskell code has no such functions, and the search for one would read all of the program's code.
  const start =
    source.function === null && !isHaskell ? image?.functionStart(lookupPc - image.bias) : undefined;
  const unnamed = image ? `${image.name}+${start === undefined ? address : formatAddress(start)}` : address;
  const isSystem =
    isSignal ||
    source.isStandard === true ||
    SYSTEM_MODULE.test(image?.name ?? '') ||
    SYSTEM_SOURCE.test(source.file ?? '') ||
    RUNTIMES.some((runtime) => runtime.ownsFrame?.({ module: image?.name ?? '', file: source.file ?? '' })) ||
    SYSTEM_NAMESPACE.test(source.shortName ?? '') ||
    SYSTEM_FUNCTION.test(host.shortName ?? '');
  return {
    name: isSignal ? 'signal handler called' : (source.shortName ?? unnamed),
    fullName: source.function ?? unnamed,
    category: isSystem ? 'runtime' : 'frame',
    module: image?.name ?? null,
    location: locationOf(source),
    approximate: false,
    kind: 'native',
    function: source.function,
    address,
    type: isSignal ? 'SIGNAL' : null,
    method,
    inlined: source.inlined,
  };
}

/** Gives each raw frame its function and line. Inlining makes several frames of one. */
export class SymbolicatedFrames {
  readonly rawFrames: (RawFrame & { image: Image | undefined })[] = [];
  readonly passesMissingModule: boolean;
  private readonly images: Image[];
  /** Raw frame `p` has the frames from `firstFrame[p]` up to `firstFrame[p + 1]`. */
  readonly firstFrame: Int32Array;

  /** Adds to `frames`. `named` has the addresses that were already looked up. */
  constructor(
    rawFrames: RawFrames,
    images: Image[],
    frames: FrameRecord[],
    named = new Map<number, SourceFrame[]>(),
  ) {
    this.images = images;
    this.firstFrame = new Int32Array(rawFrames.size + 1).fill(frames.length);
    for (let index = 0; index < rawFrames.size; index++) {
      const raw = rawFrames.at(index);
      const image = rangeAt(images, raw.lookupPc);
      const sources = named.get(raw.lookupPc) ??
        image?.debug?.framesAt(raw.lookupPc - image.bias) ?? [UNNAMED];
      named.set(raw.lookupPc, sources);
      const isHaskell = rawFrames.inHaskell.has(index);
      for (const source of sources)
        frames.push(frameOf(raw, image, source, sources[sources.length - 1], isHaskell));
      const { pc, lookupPc, method, isSignal } = raw;
      this.rawFrames.push({ pc, lookupPc, method, isSignal, image });
      this.firstFrame[index + 1] = frames.length;
    }
    this.passesMissingModule = this.rawFrames.some(({ image }) => image?.elf === null);
  }

  framesOf(stack: Int32Array): IntList {
    const { firstFrame } = this;
    const frames = new IntList(stack.length);
    for (let at = 0; at < stack.length; at++) {
      for (let frame = firstFrame[stack[at]]; frame < firstFrame[stack[at] + 1]; frame++) frames.push(frame);
    }
    return frames;
  }

  /** The line at which the function that holds a frame's code is entered. */
  entryLocation(frame: number): SourceLocation | null {
    const { image, lookupPc } = this.rawFrames[this.firstFrame.findLastIndex((first) => first <= frame)];
    const start = image?.debug?.symbolAt(lookupPc - image.bias)?.address;
    return start === undefined ? null : locationOf(image?.debug?.framesAt(start).at(-1) ?? UNNAMED);
  }

  locationAt(address: number): SourceLocation | null {
    const image = rangeAt(this.images, address);
    return locationOf(image?.debug?.framesAt(address - image.bias)[0] ?? UNNAMED);
  }
}
