// A path in a trace can bring a file into view only if it has one of these endings.

const ENDINGS = {
  /** With what is preprocessed into it. */
  haskell: 'hs lhs hs-boot lhs-boot hs-incl hsig hsc chs cpphs x y ly',
  c: 'c cmm',
  cpp: 'cc cpp cxx c++ cppm ixx cu cuh h hh hpp hxx h++ inl ipp tcc inc',
  objectiveC: 'm mm',
  assembly: 's asm',
  rust: 'rs',
  go: 'go',
  java: 'java',
  kotlin: 'kt kts',
  scala: 'scala',
  csharp: 'cs',
  python: 'py pyi pyx',
  ruby: 'rb',
  javascript: 'js cjs mjs jsx ts cts mts tsx',
  /** Shown without colours. */
  other: 'html htm vue svelte swift zig d nim ml erl ex lua php pl dart clj groovy f f90 jl smali ll',
};

export type Language = keyof typeof ENDINGS;

const BY_ENDING = new Map(
  Object.entries(ENDINGS).flatMap(([language, endings]) =>
    endings.split(' ').map((ending) => [ending, language as Language]),
  ),
);

export function sourceLanguage(path: string): Language | undefined {
  return BY_ENDING.get(/\.([^./\\]+)$/.exec(path)?.[1].toLowerCase() ?? '');
}
