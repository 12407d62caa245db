// The site of each kind of Java object: its name, and how the analyses treat it.
import type { Category } from '../../../shared/contract.ts';
import { code } from '../../../shared/text/names.ts';
import { poolLabel, threadName } from '../../../shared/text/threads.ts';
import { plainSite, SHARED_KIND, type Site } from '../../models/heap.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { type Classes, type JavaClass, lineageOf } from './classes.ts';
import { isCollection, isLibrary, sourceFileOf, isPlatform, isText, packageOf, shortName } from './names.ts';
import type { JavaThread } from './threads.ts';

/** Each class has a site for each of these. */
const [INSTANCE, STORAGE, CLASS_OBJECT] = [0, 1, 2];
const SITES_PER_CLASS = 3;

function categoryOf(name: string, ancestors: string[]): Category {
  if (name.endsWith('[]')) return /^[a-z]+\[\]$/.test(name) ? 'bytes' : 'collection';
  if (isText(name)) return 'bytes';
  if (name.includes('$$Lambda')) return 'function';
  if (ancestors.some(isCollection)) return 'collection';
  const isMachinery = ancestors.some((each) =>
    /^java\.lang\.(ClassLoader|Class|Module|ref\.Reference)$/.test(each),
  );
  return isMachinery ? 'runtime' : 'data';
}

function originOf({ name }: JavaClass): Pick<Site, 'isLibrary' | 'sourceFile'> {
  const isOwn = !isLibrary(name) && !name.endsWith('[]');
  return { isLibrary: !isOwn, sourceFile: isOwn ? sourceFileOf(name) : null };
}

function instanceSite(own: JavaClass): Site {
  const name = shortName(own.name);
  const ancestors = lineageOf(own).map((each) => each.name);
  const category = categoryOf(own.name, ancestors);
  const isOfProgram = !isPlatform(own.name) && !isCollection(own.name) && !own.name.endsWith('[]');
  const isRetainer = isOfProgram || ancestors.includes('java.lang.ClassLoader');
  return {
    ...plainSite(own.name),
    name,
    typeName: name,
    category,
    module: packageOf(own.name) ?? (category === 'bytes' ? '(primitive arrays)' : '(default package)'),
    // Loaders can each have a class of one name.
    typeVariant: String(own.index),
    retainer: isRetainer ? name : null,
    owner: isOfProgram ? code(name) : null,
    ...originOf(own),
    ...(ancestors.includes('java.lang.ref.SoftReference') && { isSoft: true }),
  };
}

function classSite(own: JavaClass, ofClasses: Site): Site {
  const name = `class ${shortName(own.name)}`;
  const fullName = `class ${own.name}`;
  return {
    ...ofClasses,
    name,
    fullName,
    mergeKey: fullName,
    category: 'global',
    module: packageOf(own.name) ?? '(default package)',
    retainer: name,
    owner: `class ${code(shortName(own.name))}`,
    ...originOf(own),
  };
}

function standIn(name: string, category: Category): Site {
  return { ...plainSite(name), category, counted: false, retainer: name };
}

export const instanceKey = ({ index }: JavaClass): number => index * SITES_PER_CLASS + INSTANCE;

/** Numbers every site that a heap could have, and describes only those that it turns out to need. */
export class SiteKeys {
  readonly root: number;
  readonly bootLoader: number;
  readonly lostHolders: number;
  private readonly classes: Classes;
  private readonly firstOther: number;
  private readonly others: Site[] = [];
  private readonly firstFrame: number;
  private readonly shared = new Map<number, number>();

  constructor(classes: Classes, frames: FrameRecord[]) {
    this.classes = classes;
    this.firstOther = classes.all.length * SITES_PER_CLASS;
    this.root = this.add(standIn('Roots', 'root'));
    this.lostHolders = this.add(standIn('Holders missing from the dump', 'root'));
    const name = 'Boot class loader';
    this.bootLoader = this.add({
      ...instanceSite(classes.loaderClass),
      name,
      mergeKey: name,
      retainer: name,
    });
    this.firstFrame = this.count;
    for (const { name: method, fullName, module, location } of frames) {
      const mergeKey = `${fullName}:${location?.line}`;
      this.add({
        ...standIn(`frame ${method}`, 'frame'),
        fullName,
        mergeKey,
        module,
        location,
        retainer: null,
        isLibrary: isLibrary(fullName),
      });
    }
  }

  get count(): number {
    return this.firstOther + this.others.length;
  }

  ofClass({ index }: JavaClass): number {
    return index * SITES_PER_CLASS + CLASS_OBJECT;
  }

  ofFrame(frame: number): number {
    return this.firstFrame + frame;
  }

  /** These three take the key that an object has so far. */
  ofThread(key: number, { record }: JavaThread): number {
    const name = threadName(record);
    const mergeKey = poolLabel(name);
    return this.add({
      ...this.describe(key),
      name,
      mergeKey,
      category: 'thread',
      retainer: name,
      owner: null,
    });
  }

  asStorage(key: number): number {
    return this.isInstance(key) ? key + STORAGE : key;
  }

  /** A thread is the app's, whoever made its object. */
  asShared(key: number): number {
    if (key >= this.firstOther) return key;
    const known = this.shared.get(key);
    if (known !== undefined) return known;
    const site = this.describe(key);
    const marked = (name: string): string => `${name} (shared)`;
    // A class is looked up by its full name.
    const fullName = key % SITES_PER_CLASS === CLASS_OBJECT ? site.fullName : marked(site.fullName);
    const added = this.add({
      ...site,
      name: marked(site.name),
      fullName,
      mergeKey: SHARED_KIND + site.mergeKey,
    });
    this.shared.set(key, added);
    return added;
  }

  describe(key: number): Site {
    if (key >= this.firstOther) return this.others[key - this.firstOther];
    const own = this.classes.all[Math.floor(key / SITES_PER_CLASS)];
    const role = key % SITES_PER_CLASS;
    if (role === CLASS_OBJECT) return classSite(own, instanceSite(this.classes.classClass));
    const plumbing = role === STORAGE && own.name.endsWith('[]');
    return { ...instanceSite(own), plumbing };
  }

  private isInstance(key: number): boolean {
    return key < this.firstOther && key % SITES_PER_CLASS === INSTANCE;
  }

  private add(site: Site): number {
    return this.firstOther + this.others.push(site) - 1;
  }
}

/** Turns the keys in a column into indexes of the sites that are returned. */
export function numberSites(site: Int32Array, keys: SiteKeys, classes: Classes): Site[] {
  const sites: Site[] = [];
  const numbers = new Int32Array(keys.count).fill(-1);
  const add = (key: number): number => (numbers[key] = sites.push(keys.describe(key)) - 1);
  add(keys.root);
  // A census describes a type by its first site, which must not be that of some one class.
  add(instanceKey(classes.classClass));
  for (let object = 0; object < site.length; object++) {
    const known = numbers[site[object]];
    site[object] = known >= 0 ? known : add(site[object]);
  }
  return sites;
}
