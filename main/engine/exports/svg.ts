// A still picture with tooltips. It has no script, so trackers and wikis will show it.
import { crc32 } from 'node:zlib';
import type { FlameBox } from '../../../shared/contract.ts';
import { formatLocation, formatShare } from '../../../shared/format.ts';
import { WEIGHT_FORMATS } from '../../../shared/profiles.ts';
import { chosenTree, type Graph, graphOf } from './graph.ts';
import type { ExportJob } from './job.ts';
import { markupText } from './markup.ts';
import { writeText } from './text-file.ts';

const [WIDTH, MARGIN, TOP, ROW, CHARACTER, PADDING] = [1200, 10, 36, 18, 6.7, 4];
const NARROWEST_PX = 0.5;
const MAX_ROWS = 1000;

/** Plain HSL, since few SVG viewers know the colour space that the window uses. */
const fillOf = ({ module, category }: FlameBox): string =>
  category === 'root' ? 'hsl(220,15%,88%)' : `hsl(${crc32(module ?? category) % 360},65%,84%)`;

function* svgText({ title, unit, boxes }: Graph, file: string): Generator<string> {
  const [{ total: whole }] = boxes;
  const scale = whole > 0 ? (WIDTH - 2 * MARGIN) / whole : 0;
  const height = TOP + MARGIN + ROW * boxes.reduce((rows, { depth }) => Math.max(rows, depth + 1), 0);
  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="monospace" font-size="11">\n`;
  yield `<rect width="100%" height="100%" fill="white"/>\n`;
  yield `<text x="${MARGIN}" y="23" font-family="sans-serif" font-size="15">${markupText(`${title} · ${file}`)}</text>\n`;
  for (const box of boxes) {
    const [x, y, width] = [MARGIN + box.start * scale, TOP + box.depth * ROW, box.total * scale];
    const weight = WEIGHT_FORMATS[unit](box.total);
    const tooltip = [
      box.fullName,
      box.location && formatLocation(box.location),
      weight,
      formatShare(box.total, whole),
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
  const { queries } = job.outgoing;
  writeText(
    job.path,
    svgText(graphOf(queries, chosenTree(job), NARROWEST_PX / WIDTH, MAX_ROWS), queries.info().file),
  );
}
