import { named } from '../../../shared/text/names.ts';
import type { BandName } from '../../models/timeline.ts';
import type { GhcProcess } from './process.ts';
import { Sites } from './sites.ts';

/**
 * Names the bands of a profile by info table as the process's own objects are named.
 * Null if their addresses are not this process's.
 */
export function nameBands(process: GhcProcess, bands: BandName[]): BandName[] | null {
  const { infos, layout } = process.closures;
  const describer = new Sites(process);
  // A band's address is where its table starts, and an info pointer is where it ends.
  const tableBytes = layout.profiled ? 32 : 16;
  const sites = bands.map(({ id }) => {
    const info = infos.at(Number.parseInt(id, 16) + tableBytes);
    return info && describer.describe(info);
  });

  const agreements = bands.flatMap(({ location }, at) => {
    const own = sites[at]?.location;
    return location && own ? own.line === location.line && own.module === location.module : [];
  });
  // Every census has threads, whose table lies in the runtime and so moves with any change to the program.
  const isRecognised = agreements.length > 0 || sites.some((site) => site?.category === 'thread');
  if (!isRecognised || agreements.includes(false)) return null;

  return bands.map((band, at) => {
    const site = sites[at];
    return site ? { id: band.id, detail: null, ...named(site) } : band;
  });
}
