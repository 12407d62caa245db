// `summary --fail-on`, which fails a build on some kinds of finding.
import { InvalidArgumentError, Option } from 'commander';
import type { Finding } from '../../shared/contract.ts';

type Kind = Finding['kind'];

/** As a record, so that a new kind does not compile until it is here. */
const KINDS = Object.keys({
  crash: true,
  corruption: true,
  deadlock: true,
  leak: true,
  waste: true,
  stack: true,
  contention: true,
  gc: true,
  hot: true,
} satisfies Record<Kind, true>) as Kind[];

function parseKinds(text: string, before: Kind[] = []): Kind[] {
  const kinds = text.split(',').map((word) => KINDS.find((kind) => kind === word.trim()));
  if (kinds.every((kind) => kind !== undefined)) return [...before, ...kinds];
  throw new InvalidArgumentError(`The kinds are ${KINDS.join(', ')}.`);
}

export interface FailOnOptions {
  failOn?: Kind[];
}

export const failOnOption = (): Option =>
  new Option('--fail-on <KIND[,KIND]>', `exit with 3 on such a finding: ${KINDS.join(', ')}`).argParser(
    parseKinds,
  );

/** Says why the build is to fail, if it is. */
export function findingsBreach(findings: Finding[], { failOn = [] }: FailOnOptions): string | undefined {
  const found = KINDS.filter((kind) => failOn.includes(kind) && findings.some((one) => one.kind === kind));
  return found.length > 0 ? `--fail-on: it has findings of kind ${found.join(', ')}.` : undefined;
}
