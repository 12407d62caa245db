// On a processor with several kinds of core, perf records each event once for each kind.
import { formatShare } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import type { ThreadDump } from '../../models/stacks.ts';

/** As in `cpu_atom/cycles/P` and `armv8_cortex_a53/cycles/`. */
const KIND_OF_CORE = /^(?:cpu|armv\d|apple)_\w+\//;
/** What the other cores must have of an event to be worth a warning. */
const MIN_OTHER_SHARE = 0.05;

/** Puts the kinds of each event in the order of their weight, so that the first profile is where the work was. */
export function withBusiestCoresFirst(dump: ThreadDump): ThreadDump {
  const { samples } = dump;
  if (!samples?.profiles.some(({ name }) => KIND_OF_CORE.test(name))) return dump;
  const all = samples.profiles.map((record, profile) => ({ record, profile, total: 0 }));
  samples.sampleProfile.forEach((profile, sample) => (all[profile].total += samples.sampleWeight[sample]));
  const events = [...Map.groupBy(all, ({ record }) => record.name.replace(KIND_OF_CORE, '/')).values()];
  const warnings = events.flatMap((kinds): Problem[] => {
    const [first, ...others] = kinds.sort((a, b) => b.total - a.total);
    const rest = others.reduce((sum, { total }) => sum + total, 0);
    if (rest === 0 || rest < (first.total + rest) * MIN_OTHER_SHARE) return [];
    const names = new Intl.ListFormat('en-GB').format(others.map(({ record }) => record.name));
    const share = formatShare(first.total, first.total + rest);
    return [
      {
        message: `${first.record.name} is one kind of core’s, and has ${share} of that event. The rest is in ${names}.`,
      },
    ];
  });
  const order = events.flat();
  const numbers: number[] = [];
  order.forEach(({ profile }, number) => (numbers[profile] = number));
  return {
    ...dump,
    warnings: [...dump.warnings, ...warnings],
    samples: {
      ...samples,
      profiles: order.map(({ record }) => record),
      sampleProfile: samples.sampleProfile.map((profile) => numbers[profile]),
    },
  };
}
