/** The names of the parts of a process's memory that GHC's runtime has. */
export const GHC_PARTS = {
  live: 'Live Haskell objects',
  garbage: 'Garbage not yet collected',
  pinned: 'Dead space in pinned blocks',
  nursery: 'Nursery',
  /** A collection clears the flags of the blocks that it is emptying, so they look like the nursery's. */
  collecting: 'Nursery, and the blocks that a collection was emptying',
  free: 'Free blocks that GHC keeps',
  slop: 'Block descriptors and unused ends of blocks',
  returned: 'Returned by GHC, but not yet taken by the system',
  eventBuffers: 'GHC’s eventlog buffers',
};
