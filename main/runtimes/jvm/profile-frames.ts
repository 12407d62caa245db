import { type FrameRules, functionsNamed } from '../../analysis/calls/frame-rules.ts';
import { isLibrary, isPlatform } from './library-names.ts';

/** Profilers also write `java/util/HashMap.get` and `Ljava/util/HashMap;::get`. */
const dotted = (name: string): string => name.replace(/^L(?=[a-z]+\/)/, '').replaceAll('/', '.');

/** The pattern of some methods of a class, in any of those spellings. */
const methods = (type: string, names: string): string =>
  `L?${type.replaceAll('.', '[./]')};?(?:::|:?\\.)(?:${names})`;

export const JVM_FRAMES: FrameRules = {
  isRuntime: ({ name, fullName, module }) =>
    isPlatform(dotted(fullName)) ||
    fullName.includes('$$Lambda') ||
    module === 'libjvm.so' ||
    /^(?:Interpreter|call_stub|JavaCalls::.*)$/.test(name),
  isPackage: ({ fullName }) => isLibrary(dotted(fullName)),
  collector: functionsNamed(
    'GCTaskThread::run|ConcurrentGCThread::run|G1\\w+Task::work|VM_(?:G1Collect|ParallelGC|GenCollect)\\w*::doit',
  ),
  lock: functionsNamed(
    'ObjectMonitor::(?:enter|exit)',
    methods('java.util.concurrent.locks.Reentrant\\w*Lock(?:\\$\\w+)?', 'lock|lockInterruptibly|unlock'),
  ),
  waiting: functionsNamed(
    methods('(?:jdk.internal|sun).misc.Unsafe', 'park'),
    methods('java.lang.(?:Object|Thread)', 'wait0?|sleep\\w*'),
    methods('sun.nio.ch.(?:EPoll|KQueue|Net)', 'wait|poll|accept'),
  ),
  collectorAdvice: 'A larger heap (`-Xmx`) makes collections rarer. If it is nearly full, check for a leak.',
};
