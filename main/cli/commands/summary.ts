import type { Command } from 'commander';
import type { Finding, ProcessMemory, TraceInfo, TraceQueries } from '../../../shared/contract.ts';
import {
  comeBeforeMemory,
  findingCount,
  omittedText,
  quietText,
  SUBJECT_TITLES,
} from '../../../shared/text/findings.ts';
import { formatCount, formatLocation } from '../../../shared/text/format.ts';
import { memoryText } from '../../../shared/text/memory-parts.ts';
import { graphTotals, heapText } from '../../../shared/text/memory.ts';
import { buildText, programOf } from '../../../shared/text/program.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import { timelineSentences } from '../../../shared/text/timeline.ts';
import { threadCountText } from '../../../shared/text/threads.ts';
import { failOnOption, type FailOnOptions, findingsBreach } from '../fail-on.ts';
import { objectOf } from '../find.ts';
import { ALL, parseLimit } from '../options.ts';
import { omittedLine, placeFields } from '../print/cells.ts';
import { crashJson, messageLines, recoveredMessageLines } from '../print/crash.ts';
import { excerpt } from '../print/excerpt.ts';
import { memoryBar, shortLegend } from '../print/memory-bar.ts';
import { profileHeading, profileJson, profileSummary } from '../print/profiles.ts';
import { type Line, bold, cyan, dim } from '../print/text.ts';
import { deadlockPicture } from '../print/waits.ts';
import { wrap } from '../print/wrap.ts';
import { type Answer, answerWith } from '../trace-command.ts';
import { memoryJson } from './memory.ts';

export function addSummaryCommand(program: Command): void {
  const command = program
    .command('summary')
    .description('what this file is and what stands out in it')
    .option('--limit <N>', 'findings to show (default: all)', parseLimit)
    .addOption(failOnOption());
  answerWith<FailOnOptions & { limit?: number }>(command, 'findings', (trace, options) => ({
    ...summary(trace, options.limit),
    breach: findingsBreach(trace.findings(), options),
  }));
}

/** Needs the stage `findings`. */
export function summary(trace: TraceQueries, limit = ALL): Answer {
  const info = trace.info();
  const findings = trace.findings();
  const shown = findings.slice(0, limit);
  const profiles = trace.profiles();
  const program = programOf(info, trace.modules());
  return {
    json: () => ({
      format: info.format,
      facts: info.facts,
      process: program && { executable: program.path, buildId: program.buildId },
      crash: crashJson(trace),
      threads: info.threadCount,
      // Findings count what is outside the heap too, and must not add up to more than this.
      ...(info.heap ? graphTotals(info) : { objects: null, bytes: null }),
      memory: info.memory && memoryJson(info.memory),
      outside: info.outside,
      profiles: profiles.map(profileJson),
      findings: shown.values().map((finding) => findingJson(trace, finding)),
      omittedFindings: findingCount(findings) - shown.length,
      notExamined: info.notExamined,
    }),
    *text(): Generator<Line> {
      const isMemoryLast = comeBeforeMemory(findings);
      if (info.memory && !isMemoryLast) yield* [...memoryLines(info.memory), []];
      if (overview(info)) yield* wrap([], [overview(info)]);
      if (info.hasTimeline)
        yield* wrap([], [timelineSentences(trace.timeline(), trace.timelineFigures()).join(' ')]);
      for (const profile of profiles) yield* profileHeading(profile);
      const quiet = trace.quietSamples();
      if (quiet !== null) yield* [[], ...wrap([], [quiet])];
      if (findings.length === 0 && profiles.length === 0) yield* [[], ...wrap([], [quietText(info)])];
      for (const [at, finding] of shown.entries()) yield* [[], ...findingText(trace, finding, at + 1)];
      if (shown.length < findings.length) yield* [[], ...omittedLine(findings.length - shown.length)];
      yield* profileSummary(trace, profiles, findings.length === 0);
      if (info.memory && isMemoryLast) yield* [[], ...memoryLines(info.memory)];
      if (info.notExamined.length > 0) yield* [[], [bold('Not examined')]];
      for (const { subject, reason } of info.notExamined)
        yield* wrap([dim('• ')], [`${SUBJECT_TITLES[subject]}. ${reason}`]);
      if (program) yield* [[], [bold('Executable: '), program.path, dim(`, ${buildText(program)}`)]];
    },
  };
}

function memoryLines(memory: ProcessMemory): Line[] {
  return [...wrap([], [memoryText(memory)]), memoryBar(memory), shortLegend(memory)];
}

function overview(info: TraceInfo): string {
  const { threadCount, states } = info;
  const counts = states.map(({ count, stateText }) => `${formatCount(count)} ${stateText}`);
  const sentences = [threadCount > 0 && `${threadCountText(info)}: ${counts.join(', ')}.`, heapText(info)];
  return sentences.filter(Boolean).join(' ');
}

function findingJson(trace: TraceQueries, finding: Finding): object {
  const { kind, rule, title, text, bytes, remedy } = finding;
  const evidence = finding.evidence.map((fact) => ({
    text: fact.text,
    id: idOf(trace, fact),
    ...placeFields(fact),
  }));
  return {
    kind,
    rule,
    title,
    text,
    bytes,
    ...placeFields(finding),
    lineIs: finding.locationLabel ?? null,
    remedy,
    evidence,
    omitted: finding.omitted ?? 0,
  };
}

/** What `inspect` and `retainers --id` take, if the fact is about one object. */
function idOf(trace: TraceQueries, { subject }: Finding['evidence'][number]): string | null {
  return subject?.kind === 'object' ? objectOf(trace, subject.object).id : null;
}

function* findingText(trace: TraceQueries, finding: Finding, rank: number): Generator<Line> {
  const number = `${rank}. `;
  const margin = ' '.repeat(number.length);
  yield* wrap([bold(number)], [bold(finding.title)]);
  yield* wrap([margin], [finding.text]);
  // A finding is exported, so it cannot hold the message itself.
  if (finding.rule === 'crash') yield* messageLines(trace.crash(), margin);
  if (finding.rule === 'failed-task' && finding.subject?.kind === 'thread')
    yield* recoveredMessageLines(trace, finding.subject.thread, margin);
  for (const fact of finding.evidence) {
    // The picture says the same about each thread.
    if (finding.deadlock !== null && fact.subject?.kind === 'thread') continue;
    const id = idOf(trace, fact);
    yield* wrap([margin, dim('• ')], [fact.text, ...placeAfter(fact), dim(id === null ? '' : `  ${id}`)]);
  }
  if (finding.deadlock !== null) {
    yield [];
    for (const line of deadlockPicture(trace.deadlock(finding.deadlock))) yield [margin, ...line];
  }
  if (finding.location) {
    yield* [
      [],
      [
        margin,
        cyan(`${finding.location.file}:${finding.location.line}`),
        dim(finding.locationLabel ? `  ${finding.locationLabel}` : ''),
      ],
    ];
    yield* excerpt(trace, finding.location);
  }
  yield [];
  yield* wrap([margin, bold('Remedy: ')], [finding.remedy]);
  if (finding.omitted) yield* [[], [margin, dim(omittedText(finding.omitted))]];
}

function placeAfter({ text, location }: { text: string; location: SourceLocation | null }): Line {
  const place = location && formatLocation(location);
  return place === null || text.includes(place) ? [] : [cyan(`  ${place}`)];
}
