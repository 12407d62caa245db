import type { Target } from '../../target/target.ts';

const ALLOCATORS = [
  { name: 'jemalloc', library: /\/libjemalloc/, symbols: ['mallctl', 'je_mallctl', '_rjem_mallctl'] },
  { name: 'tcmalloc', library: /\/libtcmalloc/, symbols: ['tc_malloc', 'TCMallocInternalMalloc'] },
  { name: 'mimalloc', library: /\/libmimalloc/, symbols: ['mi_malloc', 'mi_malloc_aligned'] },
  {
    name: 'musl’s malloc',
    library: /\/(?:ld-musl|libc\.musl)|musl\/libc\.so$/,
    symbols: ['__malloc_context', '__libc_malloc_impl'],
  },
];

/** The name of an allocator that the process had besides glibc's, or in its place. */
export function otherAllocator({ images, modules }: Target): string | null {
  const executable = modules.find(({ record }) => record.isExecutable);
  const found = ALLOCATORS.find(
    ({ library, symbols }) =>
      images.some(({ record }) => library.test(record.path)) ||
      symbols.some((symbol) => typeof executable?.addressOf(symbol) === 'number'),
  );
  return found?.name ?? null;
}
