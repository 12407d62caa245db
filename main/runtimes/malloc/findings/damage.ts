import type { Finding } from '../../../../shared/contract.ts';
import type { HeapEvidence } from '../../../analysis/findings/evidence.ts';

const WORDS = {
  list: {
    title: 'A free list of `malloc` is damaged.',
    place: 'The list goes wrong after the freed block at',
    cause: 'The usual causes are a write to a block after it was freed, and a block that was freed twice.',
  },
  header: {
    title: 'The header of a block from `malloc` is damaged.',
    place: 'It follows the block at',
    cause: 'The usual cause is a write past the end of the block before it.',
  },
};

/** A record that a running thread may have been changing gets only a warning, unless the program crashed. */
export function findDamage({ memory, crashes }: HeapEvidence): Finding[] {
  const damage = memory?.damage;
  if (!damage || (damage.mayBeBusy && crashes.length === 0)) return [];
  const { title, place, cause } = WORDS[damage.record];
  const sentences = [
    damage.after > 0 && `${place} 0x${damage.after.toString(16)}.`,
    cause,
    damage.mayBeBusy &&
      'A thread may have been inside `malloc`, which could also leave a record half changed.',
  ];
  return [
    {
      kind: 'corruption',
      rule: 'heap-damage',
      title,
      text: sentences.filter(Boolean).join(' '),
      evidence: [],
      remedy:
        'The write that did it may be long past. Run the program under AddressSanitizer or Valgrind to catch it.',
      bytes: null,
      location: null,
      subject: null,
      deadlock: null,
    },
  ];
}
