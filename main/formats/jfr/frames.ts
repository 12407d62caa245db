// The frames of a recording, which last for all its chunks.
import { wholeLine } from '../../../shared/source/location.ts';
import { baseName } from '../../../shared/text/format.ts';
import { shortName } from '../../debuginfo/short-name.ts';
import { IntList } from '../../models/columns.ts';
import { Interner, PairIndex } from '../../models/interning.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { javaFrame, withoutHiddenSuffix } from '../../runtimes/art/java-frames.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { sourceFileOf } from '../hprof/names.ts';
import type { Constant, Constants } from './constants.ts';

const ACC_NATIVE = 0x100;
/** async-profiler gives these to the functions of libraries and of the kernel. */
const NOT_JAVA = /^\((?:Lk;)?\)L;$/;
const SYSTEM_LIBRARY = /^(?:$|lib(?:jvm|java|jli|nio|net|c|m|pthread)[.-])/;

interface Owner {
  /** As it is written: a class with slashes, or a library. */
  name: string;
  className: string;
  /** A recording names no files, so each is taken to be named after its class. */
  file: string;
}

interface Method {
  record: FrameRecord;
  file: string | null;
  /** The first that was made of it, or -1. */
  frame: number;
}

function nativeFrame(name: string, library: string): FrameRecord {
  return profileFrame(shortName(name), {
    fullName: name,
    function: name,
    module: baseName(library) || null,
    category: SYSTEM_LIBRARY.test(baseName(library)) ? 'runtime' : 'frame',
    type: 'native code',
  });
}

export class Frames {
  readonly builder: ProfileBuilder;
  private readonly owners = new Interner<string, Owner>();
  private readonly methods = new Interner<string, Method>();
  private readonly places = new PairIndex();
  private readonly placeFrames = new IntList();

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
  }

  /** Numbers a method. Overloads are one, as their lines tell them apart. */
  methodOf(constants: Constants, constant: Constant | undefined): number {
    const method = constants.textOf(constant, 'name') || '(unknown)';
    const { name, className, file } = this.ownerOf(
      constants.textOf(constants.child(constant, 'type'), 'name'),
    );
    return this.methods.intern(`${className}.${method}`, () => {
      if (name === '' || NOT_JAVA.test(constants.textOf(constant, 'descriptor')))
        return { record: nativeFrame(method, name), file: null, frame: -1 };
      const record = javaFrame('java', { className, method, file: null, line: null });
      if (constants.number(constant, 'modifiers') & ACC_NATIVE) record.type = 'native method';
      return { record, file, frame: -1 };
    });
  }

  /** `line` is 0 where there is none. */
  at(method: number, line: number, isInlined: boolean): number {
    const place = this.places.intern(method, 2 * line + Number(isInlined));
    if (place === this.placeFrames.length) this.placeFrames.push(this.add(method, line, isInlined));
    return this.placeFrames.values[place];
  }

  private add(number: number, line: number, inlined: boolean): number {
    const method = this.methods.values[number];
    const location = method.file !== null && line > 0 ? wholeLine(method.file, line) : null;
    if (method.frame >= 0) return this.builder.addPlace(method.frame, location, inlined);
    return (method.frame = this.builder.frame(String(number), () =>
      Object.assign(method.record, { location, inlined }),
    ));
  }

  private ownerOf(name: string): Owner {
    const { owners } = this;
    const owner = owners.intern(name, () => {
      const className = withoutHiddenSuffix(name).replaceAll('/', '.');
      return { name, className, file: sourceFileOf(className).replace(/Kt\.java$/, '.kt') };
    });
    return owners.values[owner];
  }
}
