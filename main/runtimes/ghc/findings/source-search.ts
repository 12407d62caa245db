// The lines of Haskell that store, fork or lock near a finding's line. GHC gives inlined code the line of its caller,
// so the search follows the names on that line into their definitions.
import type { Finding } from '../../../../shared/contract.ts';
import { claimNamed } from '../../../../shared/contract/heap-claims.ts';
import { type SourceLocation, wholeLine } from '../../../../shared/source/location.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import {
  calls,
  type LineRange,
  Lines,
  MAX_LINES,
  nameIn,
  type Program,
  type SourceSearch,
  type Use,
  wordFor,
} from '../../../analysis/findings/source/lines.ts';

const CUTS = /\b((?:take|drop|break|span|split|strip)(?!T?MVar)\w*|words|lines)\b/;
const FORKS = /\b(fork(?:IO|OS|On|Finally)\w*|async(?:Bound|On|WithUnmask)?)\b/;
const LOCKS =
  /\b((?:modify|with|take|put|read)T?MVar\w*|waitQSemN?|(?:read|write)\w*(?:Queue|Chan)|retry|check)\b/;
/** Those that can wait on an MVar, for a deadlock in which no thread is in STM. */
const MVAR_LOCKS = /\b((?:modify|with|take|put|read)MVar\w*|waitQSemN?|(?:read|write)Chan)\b/;
const STORES =
  /\b((?:insert|alter)\w*'?|(?:atomicM|m)odify(?:IORef|TVar|MVar)\w*'?|write(?:IORef|TVar|\w*Queue|\w*Chan)|putT?MVar)(?![\w'])/;
const MAKES_CHANNEL = /\b((?:new|dup|clone)T?Chan(?:IO)?)\b/;
const LOCAL_FUNCTION = /\b(?:let|where)\s+(\p{Ll}[\w']*)(?:\s+\p{Ll}[\w']*)+\s*=/u;
const COMBINES = String.raw`(?:(?:insert|union|unions|fromList)With\w*|adjust\w*|alter|update\w*|map)`;
const IMPORT =
  /^import\s+(?:qualified\s+)?(?:"[^"]*"\s+)?(\p{Lu}[\w.']*)(?:\s+qualified)?(?:\s+as\s+([\w.']+))?/u;
const QUALIFIED_NAME = /(?<![\w.'"])(?:((?:\p{Lu}[\w']*\.)*\p{Lu}[\w']*)\.)?(\p{Ll}[\w']*)/gu;
/** A longer span is a whole handler, which names everything. */
const MAX_SPAN_LINES = 4;
const MAX_MODULES = 200;
const MAX_WRITERS = 6;

const storing = (word: string): string => `stores with ${word}`;

interface Import {
  module: string;
  alias: string;
  location: SourceLocation;
}

const importsOf = (lines: Lines): Import[] =>
  lines.imports.flatMap(({ text, location }) => {
    const match = IMPORT.exec(text);
    return match ? { module: match[1], alias: match.at(2) ?? match[1], location } : [];
  });

const fileOf = ({ module, location }: Import): SourceLocation => ({
  ...wholeLine(`${module.replaceAll('.', '/')}.hs`, 1),
  module,
  unit: location.unit,
});

/** A definition starts in the first column. */
function definitionAround({ all }: Lines, line: number): LineRange {
  const starts = all.flatMap((text, at) => (/^\S/.test(text) ? at : []));
  return [starts.findLast((at) => at < line) ?? 0, starts.find((at) => at >= line) ?? all.length];
}

/** All its clauses, without its signature. */
function definitionOf(lines: Lines, name: string): LineRange | null {
  const isClause = (text: string): boolean =>
    text.startsWith(`${name} `) && !text.slice(name.length).trimStart().startsWith('::');
  const first = lines.all.findIndex(isClause);
  return first < 0 ? null : [first, definitionAround(lines, lines.all.findLastIndex(isClause) + 1)[1]];
}

/** In the top-level definitions that a line names, of its own module or one that it imports. */
function usesInCallees(
  { source }: Program,
  caller: SourceLocation,
  pattern: RegExp,
  does: (word: string) => string,
): Use[] {
  if (caller.endLine - caller.line >= MAX_SPAN_LINES) return [];
  const lines = new Lines(caller, source);
  const text = lines.all.slice(caller.line - 1, caller.endLine).join('\n');
  const imported = importsOf(lines).map((one) => ({ ...one, lines: new Lines(fileOf(one), source) }));
  const [own] = definitionAround(lines, caller.line);
  return [...text.matchAll(QUALIFIED_NAME)].flatMap((match) => {
    const [whole, qualifier, name] = [match[0], match.at(1), match[2]];
    const modules = imported.filter(({ alias }) => qualifier === undefined || alias === qualifier);
    for (const file of [...(qualifier ? [] : [lines]), ...modules.map((one) => one.lines)]) {
      const range = definitionOf(file, name);
      if (!range) continue;
      if (file === lines && range[0] <= own && own < range[1]) return [];
      const within = `in ${code(name)}, and ${formatLocation(caller)} names ${code(whole)}`;
      return file.matching(pattern, (word) => `${does(word)} ${within}`, range);
    }
    return [];
  });
}

/** The modules that the trace names, and all of the program's that they import. */
function* modulesOf({ files, source }: Program): Generator<Lines> {
  const known = new Map(files().map((file) => [file.module, file]));
  for (const file of known.values()) {
    const lines = new Lines(file, source);
    for (const one of importsOf(lines))
      if (!known.has(one.module) && known.size < MAX_MODULES) known.set(one.module, fileOf(one));
    yield lines;
  }
}

/** A library's thunks have no line. Those of a container come from its lazy module, which the program must import. */
function usesOfLazyModule({ heapClaims }: Finding, program: Program): Use[] {
  const cause = heapClaims?.find(({ claim }) => claim === 'chain' || claim === 'unevaluated');
  const module = cause && 'site' in cause ? program.siteAt(cause.site).module : null;
  const container = /^Data\.(?:Map|IntMap|HashMap)(?=\.|$)/.exec(module ?? '')?.[0];
  if (!container) return [];
  const uses = modulesOf(program).flatMap((lines) =>
    importsOf(lines)
      .filter((one) => one.module === container || one.module === `${container}.Lazy`)
      .flatMap((one) =>
        lines.matching(
          new RegExp(String.raw`\b(${one.alias.replaceAll('.', '\\.')}\.${COMBINES})\b`),
          (word) => `calls ${word} of the lazy ${code(one.module)}`,
        ),
      ),
  );
  return uses.take(MAX_LINES).toArray();
}

/** GHC can record the module that built an entry, and no line. There, the lines that insert into such a container. */
function insertionsInModule({ heapClaims }: Finding, program: Program): Use[] {
  const [charged, entries] = [claimNamed(heapClaims, 'charged'), claimNamed(heapClaims, 'entries')];
  if (!charged || !entries) return [];
  const { module, location, name } = program.siteAt(entries.sites[0]);
  const container = /^(Map|Set|IntMap|HashMap)\./.exec(program.siteOf(charged.held[0].object).name)?.[1];
  if (location || !module || !container) return [];
  const lines = modulesOf(program).find((one) => one.file?.module === module);
  return (lines ? importsOf(lines) : [])
    .filter((one) => one.module.split('.')[1] === container)
    .flatMap(
      ({ alias }) =>
        lines?.matching(
          new RegExp(String.raw`\b(${alias.replaceAll('.', '\\.')}\.(?:insert|alter)\w*)`),
          (word) => `${storing(word)}, in the module that builds each ${code(name)}`,
        ) ?? [],
    );
}

/** Where nothing has a line: the few lines of the whole program that write to such a variable. */
function usesOfVariableType({ heapClaims }: Finding, program: Program): Use[] {
  const holder = heapClaims?.find((claim) => claim.claim === 'charged')?.held[0].holder;
  const type = holder?.by === 'variable' ? program.siteOf(holder.variable).name : '';
  if (!/^(?:IORef|MVar|TVar)$/.test(type)) return [];
  const writes = new RegExp(String.raw`\b((?:atomicModify|modify|write|put|swap|state)${type}\w*'?)`);
  const uses = modulesOf(program)
    .flatMap((lines) => lines.matching(writes, (word) => `writes to some ${type}, with ${word}`))
    .toArray();
  const isOneFile = uses.every(({ location }) => location.file === uses[0].location.file);
  return uses.length <= MAX_WRITERS ? uses.map((use) => ({ ...use, isOneOfMany: !isOneFile })) : [];
}

/** The constructor's line is often in another module, into which the code that builds it was inlined. */
function usesInDeclaringFile({ entryName, entryFile }: Finding, { source }: Program): Use[] {
  const name = nameIn(entryName);
  if (!name) return [];
  const lines = new Lines(entryFile, source);
  const applied = new RegExp(
    String.raw`^(?!\s*(?:data|newtype|module|instance|class|type|deriving) )(?!.*::).*${wordFor(name)} (?:<\$>|[\w(\[{])`,
  );
  const both = new RegExp(`^(?=.*${wordFor(name)}).*?${STORES.source}`);
  const direct = lines.matching(both, (word) => `names ${entryName} and ${storing(word)}`);
  return direct.length > 0
    ? direct
    : [
        ...lines.matching(applied, () => `names the constructor ${entryName}`),
        ...lines.matching(STORES, (word) => `${storing(word)}, in the module of ${entryName}`),
      ];
}

/** A channel that nobody reads is a fault of the line that makes it. */
function channelMakers({ heapClaims }: Finding, program: Program): Use[] {
  const cell = claimNamed(heapClaims, 'unread')?.sites[0];
  const type = cell === undefined ? 'T?Chan' : program.siteAt(cell).name.split('.')[0];
  const makes = new RegExp(MAKES_CHANNEL.source.replace('T?Chan', type));
  const uses = modulesOf(program)
    .flatMap((lines) => lines.matching(makes, calls))
    .toArray();
  return uses.length <= MAX_LINES ? uses : [];
}

/** Lines that match: in the definitions that the callers name, in the finding's definition, or else in its file. */
function usesNear(
  program: Program,
  callers: SourceLocation[],
  pattern: RegExp,
  does: (word: string) => string,
): Use[] {
  const [{ line }, lines] = [callers[0], new Lines(callers[0], program.source)];
  const near = [
    ...callers
      .filter((caller) => !pattern.test(new Lines(caller, program.source).all[caller.line - 1] ?? ''))
      .flatMap((caller) => usesInCallees(program, caller, pattern, does).slice(0, MAX_LINES)),
    ...lines.matching(
      pattern,
      (word) => `${does(word)}, in the same definition`,
      definitionAround(lines, line),
    ),
  ];
  return near.length > 0 ? near : lines.matching(pattern, (word) => `${does(word)}, in the same file`);
}

/** A wait for a pool or a worker is in a helper, and the fault in a definition that uses it. */
function callersOf({ source }: Program, location: SourceLocation): Use[] {
  const lines = new Lines(location, source);
  const [start, end] = definitionAround(lines, location.line);
  const name = /^\p{Ll}[\w']*/u.exec(lines.all.at(start) ?? '')?.[0];
  if (!name) return [];
  const naming = new RegExp(String.raw`^(?!module |.*::).+(?<![\w'.])(${name}) `);
  const does = (word: string): string => `uses ${word}`;
  return [
    ...lines.matching(naming, does, [0, start]),
    ...lines.matching(naming, does, [end, lines.all.length]),
  ].filter((use) => !/^\s*[(,]/.test(lines.all[use.location.line - 1]));
}

function usesInHaskell(finding: Finding, program: Program): Use[] {
  const { location, kind, rule, entryName, entryFile, evidence, heapClaims } = finding;
  const lazy = usesOfLazyModule(finding, program);
  if (!location) {
    const uses = [...lazy, ...usesInDeclaringFile(finding, program)];
    return uses.length > 0 ? uses : usesOfVariableType(finding, program);
  }
  const lines = new Lines(location, program.source);
  const inDefinition = (pattern: RegExp, does: (word: string) => string): Use[] =>
    lines.matching(
      pattern,
      (word) => `${does(word)}, in the same definition`,
      definitionAround(lines, location.line),
    );
  const holder = heapClaims?.find((claim) => claim.claim === 'charged')?.held[0].holder;
  if (kind === 'deadlock' || kind === 'contention') {
    // Each thread of a cycle has a line of its own.
    const others = evidence.slice(0, 2).flatMap((fact) => fact.location ?? []);
    const says = (words: string): boolean => evidence.some(({ text }) => text.includes(words));
    const isOnMVars = kind === 'deadlock' && says('on an MVar') && !says('in STM');
    const waits = usesNear(program, [location, ...others], isOnMVars ? MVAR_LOCKS : LOCKS, calls);
    return kind === 'deadlock' || waits.length === 0
      ? waits
      : [...waits, ...callersOf(program, waits[0].location)];
  }
  if (rule === 'stuck-threads' || holder?.by === 'thread')
    return [...usesNear(program, [location], FORKS, calls), ...inDefinition(LOCKS, calls)];
  if (rule === 'large-global') return inDefinition(STORES, storing);
  const namesEntry = new RegExp(wordFor(nameIn(entryName) ?? '')).test(lines.all.at(location.line - 1) ?? '');
  return [
    ...lazy,
    ...(rule === 'unread-channel' ? channelMakers(finding, program) : []),
    ...(rule === 'pinned-slices' ? inDefinition(CUTS, calls) : []),
    ...(rule === 'captured' ? inDefinition(LOCAL_FUNCTION, (name) => `defines the function ${name}`) : []),
    ...usesNear(program, [location], STORES, storing),
    ...(entryFile && !namesEntry ? usesInDeclaringFile(finding, program) : []),
  ];
}

/** A line that the compiler recorded is better than a guess. */
export function searchHaskell(finding: Finding, program: Program): SourceSearch | null {
  const file = finding.location ?? finding.entryFile ?? program.files().at(0);
  if (!/\.l?hs$/.test(file?.file ?? '')) return null;
  const { location, rule } = finding;
  const insertions = insertionsInModule(finding, program);
  if (
    insertions.length > 0 &&
    (rule === 'accumulation' || rule === 'pinned-fragmentation' || rule === 'foreign-buffers')
  )
    return { uses: insertions, replacesLine: true };
  const uses = usesInHaskell(finding, program);
  const makes = (line: SourceLocation): boolean =>
    MAKES_CHANNEL.test(new Lines(line, program.source).all.at(line.line - 1) ?? '');
  // A channel that is made at the start gets whatever line of `main` is nearest.
  const isAstray =
    location && rule === 'unread-channel' && uses.length > 0 && makes(uses[0].location) && !makes(location);
  return { uses, replacesLine: !location || Boolean(isAstray) };
}
