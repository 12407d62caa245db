// Tells the program's own frames from those of libraries, and knows the functions that collect, lock or idle.
// A profile does not say which runtimes it has, so the rules of all are tried, by names and paths alone.
import type { Named } from '../../../shared/contract.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { memoize } from '../../models/memoize.ts';
import { NATIVE_FRAMES } from './native-frames.ts';
import type { FrameRules } from './frame-rules.ts';

/** `unknown` stands for any code without a name, so it is no function. */
export type Origin = 'own' | 'library' | 'unknown';

/** In the order in which they are tried. */
const ACTIVITIES = ['idle', 'collector', 'lock', 'waiting'] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** `[unknown]`, `[libc.so.6]`. */
const UNKNOWN = /^\[[^ ]*\]$|^\[generated code\]$|^0x[\da-f]+$|^\?+$|^\(program\)$/;
/** What collapsed stacks add to the name of a kernel, inlined or compiled frame. */
const ANNOTATION = /_\[[kij01]\]$/;

export const isUnknown = ({ name }: Named): boolean => UNKNOWN.test(name);

export class FrameRoles {
  private readonly frameFunction: Int32Array;
  /** By function: a frame that has its file, if any does. All frames of a function have one role. */
  private readonly functions: Named[] = [];
  private readonly rules: FrameRules[];

  constructor(frames: Named[], frameFunction: Int32Array, rules: FrameRules[]) {
    this.frameFunction = frameFunction;
    frames.forEach((frame, at) => {
      if (!this.functions.at(frameFunction[at])?.location) this.functions[frameFunction[at]] = frame;
    });
    this.rules = [NATIVE_FRAMES, ...rules];
  }

  /** With the rules that know it. */
  private readonly activityNamed = memoize(Infinity, (name: string) => {
    const plain = name.replace(ANNOTATION, '');
    for (const activity of ACTIVITIES) {
      const rules = this.rules.find((own) => own[activity]?.test(plain));
      if (rules) return { activity, rules };
    }
    return null;
  });

  private readonly layerOf = memoize(Infinity, (number: number): Origin | 'package' => {
    const named = this.functions[number];
    if (named.category === 'runtime' || this.activityNamed(named.fullName)) return 'library';
    if (this.rules.some((rules) => rules.isRuntime?.(named))) return 'library';
    if (this.rules.some((rules) => rules.isPackage?.(named))) return 'package';
    return isUnknown(named) ? 'unknown' : 'own';
  });

  /** A tool that was installed as a package, such as a compiler, has no other code. */
  private readonly isAllPackages = lazy(
    () => !this.functions.some((_, number) => this.layerOf(number) === 'own'),
  );

  originOf(frame: number): Origin {
    const layer = this.layerOf(this.frameFunction[frame]);
    if (layer !== 'package') return layer;
    return this.isAllPackages() && !isUnknown(this.functions[this.frameFunction[frame]]) ? 'own' : 'library';
  }

  activityOf(frame: number): Activity | null {
    return this.activityNamed(this.functions[this.frameFunction[frame]].fullName)?.activity ?? null;
  }

  /** What the runtime whose collector has this frame advises. */
  collectorAdvice(frame: number): string | undefined {
    return this.activityNamed(this.functions[this.frameFunction[frame]].fullName)?.rules.collectorAdvice;
  }
}

const CLOSURE = /\{\{closure\}\}$|\{closure#\d+\}$|(?:^|::)operator\(\)$/;

/** The compiler has made it a part of its caller, and its name says less than that one's. */
export const isInlinedClosure = ({ name, inlined }: Named & { inlined?: boolean }): boolean =>
  inlined === true && CLOSURE.test(name);
