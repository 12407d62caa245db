/** GHC gives three formats the one extension. */
const STARTS = {
  json: /^\s*\{\s*"(?:program|arguments)"[^]*"(?:arguments|rts_arguments|cost_centres)"\s*:/,
  text: /^.{0,80}Time and Allocation Profiling Report/m,
  sets: /^\s*Retainer (?:Profiling: \d|sets created)/,
};

export function profKind(head: Buffer): keyof typeof STARTS | undefined {
  const text = head.toString('latin1');
  return (['json', 'text', 'sets'] as const).find((kind) => STARTS[kind].test(text));
}
