// What is known of blocks' types, and their sites. A block of no known type goes by its size.
import type { Area, SiteIndex } from '../../../shared/contract.ts';
import { code } from '../../../shared/text/names.ts';
import { plainTypeName } from '../../debuginfo/dwarf/type-names.ts';
import { shortName } from '../../debuginfo/short-name.ts';
import { BLOCK_VARIANT, plainSite, type Site } from '../../models/heap.ts';
import { Interner } from '../../models/interning.ts';
import type { ProcessHeap } from '../process-heap.ts';

export const UNTYPED = -1;
/** Larger blocks are told apart only by powers of two. */
const MAX_EXACT_BYTES = 1024;
const MAX_NAME_LENGTH = 60;
const LIBRARY_CLASS = /^(?:std|__gnu_cxx|__cxxabiv1|boost|absl)::/;

function sizeName(size: number): string {
  if (size <= MAX_EXACT_BYTES) return `${size}-byte block`;
  const power = Math.floor(Math.log2(size));
  const from = 2 ** (power % 10);
  return `block of ${from}–${2 * from} ${'KMGTP'[Math.floor(power / 10) - 1]}iB`;
}

/** A long name loses the namespaces in its template's arguments, and then the arguments. */
export function shortTypeName(fullName: string): string {
  if (fullName.length <= MAX_NAME_LENGTH) return fullName;
  const name = fullName.replace(/(?<=<.*)(?:\w+|\(anonymous namespace\))::/g, '');
  return name.length <= MAX_NAME_LENGTH ? name : shortName(fullName) + (fullName.endsWith('>') ? '<…>' : '');
}

export class BlockTypes {
  private readonly types = new Interner<string, Site>();
  private readonly bySizeClass: (number | undefined)[] = [];

  /** Types with one key are one. */
  add(site: Site, key = site.fullName): number {
    return this.types.intern(key, () => site);
  }

  /** Adds what DWARF says of a class that RTTI named. */
  declare(type: number, location: Site['location'], isLibrary: boolean): void {
    const site = this.types.values[type];
    this.types.values[type] = isLibrary ? { ...site, isLibrary } : { ...site, location };
  }

  /** `suffix` says what else is in the block. */
  ofClass(className: string, suffix: string, module: string): number {
    const plain = plainTypeName(className);
    const [fullName, name] = [plain + suffix, shortTypeName(plain) + suffix];
    const isLibrary = LIBRARY_CLASS.test(fullName);
    return this.add({
      ...plainSite(fullName),
      name,
      typeName: name,
      module,
      owner: code(shortTypeName(plain)),
      isLibrary,
    });
  }

  isBytes(type: number): boolean {
    return this.types.values[type].category === 'bytes';
  }

  arrayOf(type: number): number {
    const { fullName, module } = this.types.values[type];
    return this.add({ ...plainSite(`${fullName}[]`), category: 'collection', module });
  }

  ofSize(size: number): number {
    const sizeClass =
      size <= MAX_EXACT_BYTES ? size >> 4 : (MAX_EXACT_BYTES >> 4) + Math.floor(Math.log2(size));
    return (this.bySizeClass[sizeClass] ??= this.add({ ...plainSite(sizeName(size)), category: 'bytes' }));
  }

  /** Gives the site of each type for the blocks of one area, and adds it to the heap at its first use. */
  sitesIn(heap: ProcessHeap, area: Area | null): (type: number) => SiteIndex {
    const sites: (number | undefined)[] = [];
    const isLive = area === null || area === 'malloc';
    return (type) => {
      const site = this.types.values[type];
      return (sites[type] ??= heap.addSite({
        ...site,
        area,
        typeVariant: isLive ? BLOCK_VARIANT : `${BLOCK_VARIANT} ${area}`,
        owner: isLive ? site.owner : null,
      }));
    };
  }
}
