// A still picture with tooltips. It has no script, so trackers and wikis will show it.
import { crc32 } from 'node:zlib';
import { changeStrength, weightText } from '../../../shared/flame/changes.ts';
import type { FlameBox } from '../../../shared/contract.ts';
import { formatLocation, formatShare } from '../../../shared/text/format.ts';
import { isComparison } from '../../../shared/flame/graph-title.ts';
import { WEIGHT_FORMATS } from '../../../shared/text/profiles.ts';
import { chosenTree, type Graph, graphOf } from './graph.ts';
import type { ExportJob } from './job.ts';
import { markupText } from './markup.ts';
import { writeText } from './text-file.ts';

const [WIDTH, MARGIN, TOP, ROW, CHARACTER, PADDING] = [1200, 10, 36, 18, 6.7, 4];
const NARROWEST_PX = 0.5;
const MAX_ROWS = 1000;
const [GROWN_HUE, SHRUNK_HUE] = [22, 210];

/** Plain HSL, since few SVG viewers know the colour space that the window uses. */
function fillOf({ module, category, change }: FlameBox): string {
  if (!change)
    return category === 'root' ? 'hsl(220,15%,88%)' : `hsl(${crc32(module ?? category) % 360},65%,84%)`;
  const strength = changeStrength(change);
  const hue = change.after > change.before ? GROWN_HUE : SHRUNK_HUE;
  return `hsl(${hue},${Math.round(90 * strength)}%,${Math.round(90 - 16 * strength)}%)`;
}

function* svgText({ title, choices, unit, boxes }: Graph, file: string): Generator<string> {
  const [{ total: whole, depth: firstRow, change: isCompared }] = boxes;
  const format = WEIGHT_FORMATS[unit];
  const heading = [title, ...choices, file, ...(isCompared ? ['orange has grown and blue has shrunk'] : [])];
  const scale = whole > 0 ? (WIDTH - 2 * MARGIN) / whole : 0;
  const height =
    TOP + MARGIN + ROW * boxes.reduce((rows, { depth }) => Math.max(rows, depth - firstRow + 1), 0);
  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="monospace" font-size="11">\n`;
  yield `<rect width="100%" height="100%" fill="white"/>\n`;
  yield `<text x="${MARGIN}" y="23" font-family="sans-serif" font-size="15">${markupText(heading.join(' · '))}</text>\n`;
  for (const box of boxes) {
    const [x, y, width] = [MARGIN + box.start * scale, TOP + (box.depth - firstRow) * ROW, box.total * scale];
    const weight = weightText(box, format);
    const tooltip = [
      box.fullName,
      box.location && formatLocation(box.location),
      weight,
      box.change
        ? `${format(box.change.before)} → ${format(box.change.after)}`
        : formatShare(box.total, whole),
    ];
    const room = Math.floor((width - 2 * PADDING) / CHARACTER);
    const label =
      [`${box.name} · ${weight}`, box.name].find(({ length }) => length <= room) ??
      `${box.name.slice(0, room - 1)}…`;
    yield `<g><title>${markupText(tooltip.filter(Boolean).join(' · '))}</title>`;
    yield `<rect x="${x.toFixed(1)}" y="${y}" width="${Math.max(NARROWEST_PX, width - 1).toFixed(1)}" height="${ROW - 1}" rx="2" fill="${fillOf(box)}"/>`;
    yield room < 3
      ? '</g>\n'
      : `<text x="${(x + PADDING).toFixed(1)}" y="${y + 12}">${markupText(label)}</text></g>\n`;
  }
  yield '</svg>\n';
}

export function writeSvg(job: ExportJob): void {
  const { queries, names } = job.redacted;
  const tree = chosenTree(job);
  const path = (job.order.zoom ?? []).map((id) => names().name(id));
  const focus = queries.followPath({ tree, path }).at(-1)?.node;
  const graph = graphOf(queries, tree, { focus, minShare: NARROWEST_PX / WIDTH, lastRow: MAX_ROWS });
  const files = [isComparison(tree) && queries.baseline()?.file, queries.info().file];
  writeText(job.path, svgText(graph, files.filter(Boolean).join(' → ')));
}
