// Turns the frames of a file into those of a profile.
import { formatAddress } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { listed } from '../common/process/module-report.ts';
import type { Image } from '../common/process/image.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { locationIn } from '../common/profile/script-locations.ts';
import { sharedFrameName } from '../common/profile/shared-names.ts';
import { symbolFrame } from '../common/profile/symbols.ts';
import type { Library, ProfileFrame } from './frames.ts';
import { framesAt, libraryKey } from './libraries.ts';
import type { SavedNames } from './side-file.ts';

const BROWSER_SCRIPT = /^(?:resource|chrome):|^self-hosted$/;
const KERNEL = /^\[.*\]$|^vmlinux/;
/** What follows a label's first word is often the page's: an address, a selector or a piece of text. */
const LABEL_DETAIL = /(?<=^(?:\(\w+\) )?(?:[gs]et )?(?![gs]et |\(\w+\) )\S+) .*/s;

export class FrameNames {
  private readonly builder: ProfileBuilder;
  private readonly images: Map<string, Image>;
  private readonly saved: SavedNames | null;
  private readonly byAddress = new Map<string, number[]>();
  private readonly unnamed = new Map<string, Library>();

  constructor(builder: ProfileBuilder, images: Map<string, Image>, saved: SavedNames | null) {
    this.builder = builder;
    this.images = images;
    this.saved = saved;
  }

  /** Outermost first. `isReturn` says that its address is the one after a call. */
  framesOf(frame: ProfileFrame, isReturn: boolean): number[] {
    if (!frame.address) return [this.named(frame)];
    const { library, offset } = frame.address;
    const key = `${offset - Number(isReturn)} ${libraryKey(library)}`;
    let frames = this.byAddress.get(key);
    if (!frames) this.byAddress.set(key, (frames = this.symbolicated(library, offset - Number(isReturn))));
    return frames;
  }

  warnings(): Problem[] {
    if (this.unnamed.size === 0) return [];
    const missing = [...this.unnamed].map(([key, { name }]) => ({
      name,
      otherBuild: this.images.get(key)?.otherBuild ?? null,
    }));
    const message = `Frames in ${listed(missing)} have addresses and no names. Stillframe names them from Linux programs and libraries. For others, open the profile in Firefox Profiler and download it again.`;
    return [{ message, remedy: 'locate-libraries' }];
  }

  private symbolicated(library: Library, offset: number): number[] {
    const found = framesAt(this.images.get(libraryKey(library)), offset);
    const saved = found?.[0].function ? null : this.saved?.(library, offset);
    if (saved) return saved.map((frame) => this.named({ ...frame, module: library.name }));
    if (found) return found.map((record) => this.placed(record));
    if (!KERNEL.test(library.name)) this.unnamed.set(libraryKey(library), library);
    return [
      this.named({ name: `${library.name}+${formatAddress(offset)}`, kind: 'native', module: library.name }),
    ];
  }

  private placed({ name, fullName, category, module, location, inlined }: FrameRecord): number {
    const frame = this.builder.frame(`${fullName}\0${module}`, () =>
      profileFrame(name, { fullName, function: fullName, category, module }),
    );
    return this.builder.frameAt(frame, location?.file ?? '', location?.line ?? 0, inlined);
  }

  private named(frame: ProfileFrame): number {
    const { kind, module = null, file = '', start: [line, column] = [0, 0] } = frame;
    const name = frame.name || '(unnamed)';
    const script = kind === 'script' ? locationIn(file, line, column) : null;
    const key = script ? `${name}\0${file}\0${line}:${column}` : `${name}\0${module}`;
    const definition = this.builder.frame(key, () => {
      const isRuntime =
        kind === 'label' || BROWSER_SCRIPT.test(file) || KERNEL.test(module ?? '') || script?.isBuiltIn;
      const category = isRuntime ? 'runtime' : 'frame';
      if (script) return profileFrame(name, { category, module: script.module, location: script.location });
      if (kind === 'native') return symbolFrame(name, { category, module });
      const plain = name.replace(LABEL_DETAIL, ' …');
      return profileFrame(name, {
        category,
        ...(plain !== name && { redactedName: sharedFrameName(plain) ?? plain }),
      });
    });
    const path = script ? (locationIn(file, 1, 1).location?.file ?? '') : file;
    return this.builder.frameAt(definition, path, frame.line ?? 0, frame.inlined);
  }
}
