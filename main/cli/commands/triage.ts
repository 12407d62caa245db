import type { Command } from 'commander';
import type { Triage, TriageGroup } from '../../../shared/contract/triage.ts';
import { formatShare } from '../../../shared/text/format.ts';
import { dumpCount, groupSize, passedOverText, someFiles, triageText } from '../../../shared/text/triage.ts';
import { FAILED, problemText } from '../failure.ts';
import { addJsonOption, addModuleOptions, ALL, parseLimit, type TraceOptions } from '../options.ts';
import { omittedLine } from '../print/cells.ts';
import { messageLines } from '../print/crash.ts';
import { FRAME_COLUMNS, frameJson } from '../print/frames.ts';
import { printJson, printLines, say } from '../print/output.ts';
import { ProgressLine } from '../print/progress.ts';
import { table } from '../print/table.ts';
import { bold, dim, type Line, yellow } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';

interface Options extends TraceOptions {
  limit?: number;
  files?: boolean;
}

export function addTriageCommand(program: Command): void {
  const command = program
    .command('triage')
    .description('which of many dumps are the same fault')
    .argument('<FILE...>', 'cores, minidumps, capture folders, or folders of these')
    .option('--limit <N>', 'groups to show (default: all)', parseLimit)
    .option('--files', 'list every file of each group');
  addJsonOption(addModuleOptions(command)).action((names: string[]) =>
    answer(names, command.optsWithGlobals<Options>()),
  );
}

async function answer(names: string[], options: Options): Promise<void> {
  const { exe, sysroot, debugDir: debugDirs, json, limit = ALL } = options;
  // Loaded only now, so that help and wrong calls are answered at once.
  const { triage } = await import('../../engine/triage/triage.ts');
  const progress = new ProgressLine();
  const found = await triage(names, { exe, sysroot, debugDirs }, (now) => progress.show(now)).finally(() =>
    progress.clear(),
  );
  const unread = found.unread.map(({ file, problem }) => `${file}: ${problemText(problem)}`);
  if (found.groups.length === 0) {
    process.exitCode = FAILED;
    const empty = `${someFiles(names)}: no core or minidump is there. Of subfolders, only captures are read.`;
    return (unread.length > 0 ? unread : [empty]).forEach((message) => say([message]));
  }
  const warnings = [
    ...unread,
    ...found.warnings.map(({ files, problem }) => `${someFiles(files)}: ${problemText(problem)}`),
  ];
  if (json) return await printJson({ ...triageJson(found, limit), warnings });
  await printLines(triageLines(found, options));
  for (const warning of warnings) say([yellow('warning: '), warning]);
}

function triageJson(found: Triage, limit: number): object {
  const { groups, unread, passedOver } = found;
  return {
    dumps: dumpCount(found),
    groups: groups.values().take(limit).map(groupJson),
    omittedGroups: Math.max(0, groups.length - limit),
    unread: unread.map(({ file, problem }) => ({ file, reason: problemText(problem) })),
    passedOver,
  };
}

function groupJson({ example, ...group }: TriageGroup): object {
  const stacks = example.stacks.map(({ thread, frames }) => ({ thread, frames: frames.map(frameJson) }));
  return { ...group, example: { ...example, stacks } };
}

function* triageLines(found: Triage, { limit = ALL, files }: Options): Generator<Line> {
  const total = dumpCount(found);
  yield [triageText(found)];
  for (const [at, group] of found.groups.slice(0, limit).entries()) {
    const number = `${at + 1}. `;
    const margin = ' '.repeat(number.length);
    yield* [[], ...wrap([bold(number)], [bold(group.title)])];
    yield [margin, `${groupSize(group)} (${formatShare(group.files.length, total)})`];
    if (group.caveat) yield* wrap([margin], [yellow(group.caveat)]);
    for (const line of exampleLines(group)) yield [margin, ...line];
    if (files) for (const file of group.files) yield [margin, dim('• '), file];
  }
  if (found.groups.length > limit) yield* [[], ...omittedLine(found.groups.length - limit)];
  if (found.passedOver.length > 0) yield* [[], [dim(passedOverText(found))]];
}

function* exampleLines({ example: { file, message, stacks }, files }: TriageGroup): Generator<Line> {
  yield [dim(files.length > 1 ? 'For example: ' : 'File: '), file];
  yield* messageLines({ message, whyNoMessage: null });
  for (const { thread, frames, hasMore } of stacks) {
    yield [dim(thread)];
    const rows = frames.map((frame, index) => ({ frame, index, mark: '' }));
    yield* table(FRAME_COLUMNS, rows);
    if (hasMore) yield [dim('  …')];
  }
}
