import type { Band, BandChart, TimeRange, TimeWindow } from '../../../shared/contract.ts';
import { gathered } from '../../models/columns.ts';
import type { BandValueColumns, StoredTimeline } from '../../models/timeline.ts';
import { indexesIn, indexOfMost, Pixels } from './pixels.ts';

function valuesOf(timeline: StoredTimeline, census: number): BandValueColumns {
  const ends = timeline.column('censusValueEnd');
  const from = census > 0 ? ends[census - 1] : 0;
  return {
    valueBand: timeline.slice('valueBand', from, ends[census]),
    valueBytes: timeline.slice('valueBytes', from, ends[census]),
  };
}

/** The bands that hold anything in a range. */
export function bandsIn(timeline: StoredTimeline, range?: TimeRange): Band[] {
  const names = timeline.rows('bands');
  const times = timeline.column('censusTime');
  const [from, to] = indexesIn(times, range);
  const inRange = times.subarray(from, to);
  const middle = inRange.reduce((sum, time) => sum + time, 0) / inRange.length;
  const spread = inRange.reduce((sum, time) => sum + (time - middle) ** 2, 0);
  const [peak, peakTime, sum, moment, first, last] = Array.from(
    { length: 6 },
    () => new Float64Array(names.length),
  );
  for (let census = from; census < to; census++) {
    const { valueBand, valueBytes } = valuesOf(timeline, census);
    const time = times[census];
    for (let at = 0; at < valueBand.length; at++) {
      const band = valueBand[at];
      const bytes = valueBytes[at];
      sum[band] += bytes;
      moment[band] += bytes * (time - middle);
      if (census === from) first[band] = bytes;
      if (census === to - 1) last[band] = bytes;
      if (bytes <= peak[band]) continue;
      peak[band] = bytes;
      peakTime[band] = time;
    }
  }
  // By least squares, a band's slope is its moment over the spread of the times.
  const scale = spread > 0 ? (times[to - 1] - times[from]) / spread : 0;
  return names.flatMap((name, band) =>
    peak[band] === 0
      ? []
      : {
          ...name,
          band,
          peak: peak[band],
          peakTime: peakTime[band],
          mean: Math.round(sum[band] / inRange.length),
          first: first[band],
          last: last[band],
          growth: Math.round(moment[band] * scale) || 0,
        },
  );
}

export function bandChart(timeline: StoredTimeline, window: TimeWindow, bands: number[]): BandChart {
  const totals = timeline.column('censusBytes');
  const kept = new Pixels(window).pick(timeline.column('censusTime'), (group) => [
    indexOfMost(totals, group),
  ]);
  return chartOf(timeline, kept, bands);
}

export function chartOf(timeline: StoredTimeline, censuses: Int32Array, bands: number[]): BandChart {
  const placeOf = new Int32Array(timeline.rows('bands').length).fill(-1);
  const bytes = bands.map((band, place) => {
    if (!(band in placeOf)) throw new RangeError(`This trace has no band ${band}.`);
    placeOf[band] = place;
    return new Float64Array(censuses.length);
  });
  for (let point = 0; point < censuses.length && bands.length > 0; point++) {
    const { valueBand, valueBytes } = valuesOf(timeline, censuses[point]);
    for (let at = 0; at < valueBand.length; at++) {
      const place = placeOf[valueBand[at]];
      if (place >= 0) bytes[place][point] = valueBytes[at];
    }
  }
  return {
    time: gathered(timeline.column('censusTime'), censuses),
    total: gathered(timeline.column('censusBytes'), censuses),
    bytes: bands.map((band) => bytes[placeOf[band]]),
  };
}
