/** The names of the parts of a process's memory that no other runtime has. */
export const NATIVE_PARTS = {
  used: 'In use from malloc',
  unreachable: 'Unreachable blocks from malloc',
  finalizing: 'Blocks from malloc that wait for finalizers',
  cached: 'Freed, but in malloc’s thread caches',
  rounding: 'Headers and rounding of objects from malloc',
  freeInMain: 'Free in malloc’s main arena',
  freeInOthers: 'Free in malloc’s thread arenas',
  stacks: 'Native stacks',
  static: 'Static data',
  other: 'Other mappings',
};
