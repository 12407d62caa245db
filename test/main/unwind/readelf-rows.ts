import type { Rule } from '../../../main/unwind/rule.ts';

/** The rows of `readelf --debug-dump=frames-interp`, each with its first and last address. */
export function* readelfRows(text: string) {
  for (const block of text.split('\n\n')) {
    const [head, titles, ...lines] = block.trim().split('\n');
    const end = /FDE .*\.\.([\da-f]+)/.exec(head)?.[1];
    if (!end || !titles) continue;
    const rows = lines.map((line) =>
      line
        .replaceAll(/ \(\w+\)/g, '')
        .trim()
        .split(/ +/),
    );
    for (const [at, [start, ...cells]] of rows.entries()) {
      const names = titles.trim().split(/ +/).slice(1);
      const known = cells.map((cell, column) => [names[column], cell]).filter(([, cell]) => cell !== 'u');
      const [first, next] = [start, rows[at + 1]?.[0] ?? end].map((hex) => parseInt(hex, 16));
      if (first < next) yield { first, last: next - 1, cells: Object.fromEntries(known) };
    }
  }
}

/** A rule as readelf spells it. */
export function cellsOf(rule: Rule, registers: string[]) {
  const signed = (offset: number) => (offset < 0 ? `${offset}` : `+${offset}`);
  const name = (register: number) => (register === rule.returnRegister ? 'ra' : registers[register]);
  const cells = { CFA: rule.cfaExpression ? 'exp' : registers[rule.cfaRegister] + signed(rule.cfaOffset) };
  for (let at = 0; at < rule.saved.length; at += 2)
    cells[name(rule.saved[at])] = `c${signed(rule.saved[at + 1])}`;
  for (const other of rule.others) {
    if (other.kind === 'copy')
      cells[name(other.register)] = other.from === other.register ? 's' : `r${other.from}`;
    if (other.kind === 'value') cells[name(other.register)] = `v${signed(other.offset)}`;
    if (other.kind === 'saved-at') cells[name(other.register)] = 'exp';
    if (other.kind === 'computed') cells[name(other.register)] = 'vexp';
  }
  return cells;
}
