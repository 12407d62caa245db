import type { TraceQueries } from '../../../shared/contract.ts';
import type { ReportChart } from '../../../shared/exports/report.ts';

/** As many as have a colour of their own. */
const BANDS = 7;
const WIDTH = 1000;

/** Null for a trace that never measured its heap. */
export function reportChart(queries: TraceQueries): ReportChart | null {
  if (!queries.info().hasTimeline) return null;
  const { duration, heapProfile, series } = queries.timeline();
  const whole = { start: 0, end: duration, width: WIDTH };
  if (heapProfile) {
    const { rows, total: count } = queries.bands({ sort: 'peak', offset: 0, limit: BANDS });
    const { time, total, bytes } = queries.bandChart({ ...whole, bands: rows.map(({ band }) => band) });
    return time.length === 0
      ? null
      : {
          title: `Heap by ${heapProfile.name}`,
          duration,
          time: [...time],
          total: [...total],
          bands: rows.map((band, at) => ({ band, bytes: [...bytes[at]] })),
          otherBands: count - rows.length,
        };
  }
  const measured = series.filter(({ points }) => points > 0);
  const size =
    measured.find(({ role }) => role === 'live') ?? measured.find(({ role }) => role === 'heap-size');
  if (!size) return null;
  const { time, value } = queries.seriesPoints({ ...whole, series: size.series });
  return { title: size.name, duration, time: [...time], total: [...value], bands: [], otherBands: 0 };
}
