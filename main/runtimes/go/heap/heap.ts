// Reads Go's live heap into the process's graph.
import type { ObjectIndex } from '../../../../shared/contract.ts';
import type { ReportProgress } from '../../../../shared/input/ingest.ts';
import { plural } from '../../../../shared/text/format.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { storedSection } from '../../../debuginfo/sections.ts';
import { readRange } from '../../../io/input-file.ts';
import { HeapBuilder } from '../../../models/heap-builder.ts';
import { rootSite } from '../../malloc/roots.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import type { GoProcess } from '../process.ts';
import { DwarfTypes } from '../types/dwarf-types.ts';
import { Seeds } from '../types/seeds.ts';
import { Shapes } from '../types/shapes.ts';
import { accountForMemory } from './account.ts';
import { globalWords } from './root-words.ts';
import { Roots } from './roots.ts';
import { GoSites } from './sites.ts';
import { Spans } from './spans.ts';
import { readSpecials } from './specials.ts';
import { StackScanner } from './stack-scanner.ts';
import { type TracedHeap, Tracer } from './tracer.ts';
import { GO_TRAITS } from './traits.ts';

const BUILD_INFO_BYTES = 4096;
const NO_TYPES =
  'The executable has no DWARF, so the types of Go’s objects are missing: they go by their size, and fields and variables have no names. Build it without `-ldflags=-w` and `-s`.';

/** What tracing and the previews both need, each read once. */
export interface GoHeap {
  process: GoProcess;
  spans(): Spans;
  /** Null without DWARF. */
  shapes(): Shapes | null;
}

/** The object that has an address in it. Null if no live one of the heap does. */
export type ObjectAt = (address: number) => ObjectIndex | null;

export function openHeap(process: GoProcess): GoHeap {
  const { image, module } = process;
  const shapes = lazy(() => {
    const file = image.debug?.dwarf();
    const types = file && new DwarfTypes(file, image.bias, module.types);
    return types?.named('runtime.g') ? new Shapes(types) : null;
  });
  return { process, spans: lazy(() => new Spans(process)), shapes };
}

/** The path of the module that the program was built in. */
function mainModuleOf({ image }: GoProcess): string | null {
  const elf = image.module?.elf;
  const section = elf && storedSection(elf, '.go.buildinfo');
  const info = section && readRange(elf.source, section.fileOffset, Math.min(section.size, BUILD_INFO_BYTES));
  return (info && /\nmod\t(\S+)/.exec(info.toString('latin1'))?.[1]) ?? null;
}

/** A C library is loaded, or was linked in. */
function hasCLibrary({ target, image: { module } }: GoProcess): boolean {
  const isLinkedIn = module !== null && storedSection(module.elf, '.fini') !== undefined;
  return isLinkedIn || target.images.some(({ name }) => /^(?:libc[.-]|ld-musl)/.test(name));
}

/** Throws an InputError, before it has added anything, if the runtime's records do not fit. */
export function traceHeap(go: GoHeap, heap: ProcessHeap, onProgress: ReportProgress): ObjectAt {
  onProgress({ phase: 'Reading Go’s spans and types', fraction: null });
  const { process } = go;
  const [spans, shapes, scanner] = [go.spans(), go.shapes(), new StackScanner(process)];
  const [data, specials] = [globalWords(process), readSpecials(process, spans)];
  const stacks = process.goroutines().map((goroutine) => scanner.scan(goroutine));
  const seeds = shapes && new Seeds(process, spans, shapes, data, stacks);
  seeds?.typeAll(stacks, specials);

  if (heap.graph.objectCount === 0) {
    heap.graph = new HeapBuilder(1.5 * spans.slotCount + 16 * stacks.length);
    heap.graph.addObject(0, heap.addSite(rootSite('All roots', 'root')), 0);
    heap.traits = GO_TRAITS;
  }
  heap.keepPositions();
  const traced: TracedHeap = {
    process,
    spans,
    specials,
    sites: new GoSites(process, heap, mainModuleOf(process)),
    typer: seeds?.typer ?? null,
    hasC: hasCLibrary(process),
    nodeOutside: (address) => roots.nodeAt(address),
  };
  const tracer = new Tracer(heap, traced, onProgress);
  const roots = new Roots(heap, traced, tracer, seeds);
  roots.addAll(data, stacks);
  tracer.finish();
  if (shapes) traced.sites.addOwnFiles();

  accountForMemory(heap, process.target, spans, tracer.liveBytes, shapes?.types ?? null);
  heap.lacksMalloc = !traced.hasC;
  if (!shapes) heap.warnings.push({ message: NO_TYPES });
  if (spans.lostCount > 0) {
    heap.isComplete = false;
    heap.warnings.push({
      message: `${plural(spans.lostCount, 'span')} of Go’s heap could not be read, so live objects may be missing or counted as garbage.`,
    });
  }
  return (address) => tracer.objectOf(spans.slotAt(address)) || null;
}
