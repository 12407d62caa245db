// The object graph, as an importer gives it.
import type { FindingRule, MemoryPart } from '../../../shared/contract.ts';
import { AREAS, MEMORY_KINDS } from '../../../shared/contract/memory.ts';
import type { Heap, HeapColumns as GraphColumns, Site, SiteTexts } from '../../models/heap.ts';
import type { HeapDamage, MemoryAccount } from '../../models/memory.ts';
import type { HeapTraits, Suspects, Wording } from '../../models/traits.ts';
import type { WaitRecord } from '../../models/waits.ts';
import { code, message, namedWith, waitKind } from './common.ts';
import {
  type ColumnDeclarations,
  count,
  flag,
  formerly,
  integer,
  list,
  nullable,
  nullish,
  oneOf,
  onlyWithValues,
  optional,
  record,
  replacedBy,
  savedAs,
  type Fields,
  type Tables,
} from './fields.ts';

export interface HeapRows {
  heap: { isComplete: boolean; traits: HeapTraits } & Pick<Heap, 'unreachable' | 'memory'>;
  sites: Site;
  waits: WaitRecord;
}

export interface HeapColumns
  extends GraphColumns, Required<Pick<Heap, 'privateLabels' | 'pathExceptions' | 'position'>> {
  /** The two columns of `labelNames`. */
  labelWords: Int32Array;
  labelEnds: Int32Array;
}

/** Of one object's header. Times any number of objects, it must stay a figure that the library can keep. */
const MAX_OVERHEAD = 1024;

const STORED = { stage: 'census', isPortable: true } as const;
const siteText = replacedBy('redacted', code);
const [optionalText, optionalOrNull] = [optional(code), optional(nullable(code))];

const traits = record<HeapTraits>({
  idStyle: oneOf(['hex', 'decimal']),
  hasLastingIds: flag,
  codeKinds: list(code),
  runtimeBytes: formerly(0, count),
  linesAreDefinitions: formerly(false, flag),
  linesAreSampled: nullish(flag),
  hasDottedNames: nullish(flag),
  wording: record<Wording>({
    accumulation: message,
    global: record<Wording['global']>({ noun: message, lifetime: message, remedy: message }),
    duplicateStrings: message,
    duplicateBuffers: message,
    threads: nullish(message),
  }),
  suspects: list(
    record<Suspects>({
      rule: oneOf<FindingRule>(['detached-dom']),
      sites: list(count),
      noun: message,
      reason: message,
      remedy: message,
    }),
  ),
});

export const MEMORY_PART: Fields<MemoryPart> = {
  kind: oneOf(MEMORY_KINDS),
  name: message,
  bytes: count,
  resident: nullable(count),
};

const memory = record<MemoryAccount>({
  parts: list(record(MEMORY_PART)),
  resident: count,
  gaps: list(message),
  damage: nullable(record<HeapDamage>({ record: oneOf(['list', 'header']), after: count, mayBeBusy: flag })),
});

export const HEAP_TABLES: Tables<HeapRows> = {
  heap: {
    ...STORED,
    fields: {
      isComplete: flag,
      traits,
      memory: nullish(memory),
      unreachable: nullish(record<NonNullable<Heap['unreachable']>>({ objects: count, bytes: count })),
    },
  },
  sites: {
    ...STORED,
    fields: {
      ...namedWith('redacted'),
      typeFullName: savedAs('type', siteText),
      typeName: siteText,
      typeVariant: savedAs('variant', code),
      mergeKey: savedAs('kind', siteText),
      counted: flag,
      listed: flag,
      plumbing: flag,
      retainer: nullable(siteText),
      overhead: integer({ min: 0, max: MAX_OVERHEAD }),
      owner: nullable(siteText),
      isLibrary: nullish(flag),
      area: nullish(oneOf(AREAS)),
      rootName: nullish(code),
      sourceFile: nullish(code),
      isDeclaration: nullish(flag),
      isSoft: nullish(flag),
      isCall: nullish(flag),
      redacted: savedAs(
        'whenShared',
        onlyWithValues(
          nullable(
            record<Partial<SiteTexts>>({
              name: optionalText,
              fullName: optionalText,
              typeFullName: savedAs('type', optionalText),
              typeName: optionalText,
              mergeKey: savedAs('kind', optionalText),
              retainer: optionalOrNull,
              owner: optionalOrNull,
            }),
          ),
        ),
      ),
    },
  },
  waits: {
    ...STORED,
    // Without a heap, they are worked out from the threads.
    stage: 'any',
    fields: {
      thread: count,
      kind: waitKind,
      objects: list(count),
      owners: list(count),
      onlyOwners: flag,
      queue: nullish(count),
      isMasked: nullish(flag),
      fieldGuess: nullish(code),
      noun: nullish(code),
    },
  },
};

const INTEGERS = { ...STORED, type: 'int', privacy: 'structure' } as const;

export const HEAP_COLUMNS: ColumnDeclarations<HeapColumns> = {
  site: INTEGERS,
  size: { ...INTEGERS, type: 'either' },
  address: { ...INTEGERS, type: 'float' },
  firstEdge: INTEGERS,
  edgeTarget: INTEGERS,
  edgeLabel: INTEGERS,
  labelWords: { ...INTEGERS, privacy: 'labels' },
  labelEnds: { ...INTEGERS, privacy: 'labels' },
  privateLabels: INTEGERS,
  pathExceptions: INTEGERS,
  position: { ...INTEGERS, type: 'either', isPortable: false },
};
