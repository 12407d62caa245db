import type { MemoryRow, PartRole } from '../../shared/contract.ts';

/** The collector's parts are cool and malloc's are warm. What holds no data is faint. */
const COLOURS: Record<PartRole, [light: string, dark: string]> = {
  live: ['#5a52e0', '#8b85f5'],
  garbage: ['#b4aff2', '#56519e'],
  'pinned-waste': ['#a855c9', '#c487e0'],
  spare: ['#8dbfe8', '#41729c'],
  nursery: ['#8dbfe8', '#41729c'],
  'free-blocks': ['#5c9bd1', '#659ccb'],
  descriptors: ['#bcd7ee', '#365069'],
  returned: ['#5fb3bd', '#4d9ca6'],
  released: ['#bcd7ee', '#365069'],
  'free-spans': ['#bcd7ee', '#365069'],
  'free-pools': ['#5c9bd1', '#659ccb'],
  'pool-overhead': ['#bcd7ee', '#365069'],
  rounding: ['#cdb9a3', '#6e5f4f'],
  'malloc-used': ['#e2861f', '#eda04a'],
  malloc: ['#e2861f', '#eda04a'],
  unreachable: ['#d23f4f', '#f0707e'],
  finalizing: ['#e58fa5', '#a85a70'],
  'thread-caches': ['#b5712c', '#b57f47'],
  'event-buffers': ['#cdb9a3', '#6e5f4f'],
  'malloc-free': ['#edd07c', '#8c7733'],
  'main-arena': ['#edd07c', '#8c7733'],
  'thread-arenas': ['#cfb040', '#bda748'],
  stack: ['#38a06e', '#55bd8b'],
  'thread-stacks': ['#1f7a50', '#86d6ae'],
  static: ['#9bcfa6', '#447a55'],
  other: ['#9aa2b1', '#737c8f'],
};

export const partColour = ({ role }: Pick<MemoryRow, 'role'>): string =>
  `light-dark(${COLOURS[role].join(', ')})`;
