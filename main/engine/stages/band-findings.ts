// What a snapshot's heap adds to the findings of its timeline.
import type { Finding } from '../../../shared/contract.ts';
import { formatBytes, formatShare, plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { bandsIn } from '../../analysis/timeline/bands.ts';
import { bandObjects } from '../derived/band-objects.ts';
import { Selections } from '../derived/selections.ts';
import type { TraceData } from '../trace-data.ts';

const MAX_MISSING_SHARE = 0.5;
const REMEDY =
  'If the program should not need all of it at once, see why these objects are alive, and let them go there.';

/** Gives each finding on a band that band's objects, and warns if most bands have none. */
export function joinBands(
  data: TraceData,
  findings: Finding[],
): { findings: Finding[]; warnings: Problem[] } {
  const isJoined = data.rows('timeline').at(0)?.breakdown?.matches && data.rows('sites').length > 0;
  if (!isJoined) return { findings, warnings: [] };
  const objectsOf = bandObjects(data, new Selections(data));
  const bands = bandsIn(data);
  const objects = objectsOf(bands.map(({ band }) => band));
  const whole = bands.reduce((sum, { mean }) => sum + mean, 0);
  const missing = bands.reduce((sum, { mean }, at) => sum + (objects[at] ? 0 : mean), 0);
  const message =
    `${formatShare(missing, whole)} of the attached heap profile is in bands of which the snapshot has no objects. ` +
    'The log may be of another program, or the snapshot of another phase of the run.';
  // A shared trace brings the warning that its sender had.
  const isDoubtful = missing > whole * MAX_MISSING_SHARE && !data.rows('origin')[0].shared;

  return {
    findings: findings.map((finding) => {
      const band = finding.timeline?.band ?? null;
      const row = band === null ? null : objectsOf([band])[0];
      if (!row) return finding;
      const { subject, location, count, bytes } = row;
      const text = `The snapshot has ${plural(count, 'such object')}, of ${formatBytes(bytes)}.`;
      return {
        ...finding,
        subject,
        location: finding.location ?? location,
        locationLabel: finding.location
          ? finding.locationLabel
          : location && 'the band’s objects are built here or close by',
        evidence: [...finding.evidence, { text, location, subject }],
        remedy: row.category === 'thunk' ? finding.remedy : REMEDY,
      };
    }),
    warnings: isDoubtful ? [{ message, remedy: 'locate-eventlog' }] : [],
  };
}
