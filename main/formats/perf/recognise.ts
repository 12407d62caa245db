const MAGIC = 'PERFILE2';
export const SWAPPED_MAGIC = '2ELIFREP';

export const isPerfData = (head: Buffer): boolean =>
  [MAGIC, SWAPPED_MAGIC].includes(head.toString('latin1', 0, MAGIC.length));
