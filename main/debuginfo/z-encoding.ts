// GHC spells names with letters and digits only, escaping the rest with z and Z.

const ESCAPES: Record<string, string> = {
  ZL: '(', ZR: ')', ZM: '[', ZN: ']', ZC: ':', ZZ: 'Z', zz: 'z', za: '&', zb: '|', zc: '^', zd: '$',
  ze: '=', zg: '>', zh: '#', zi: '.', zl: '<', zm: '-', zn: '!', zp: '+', zq: "'", zr: '\\', zs: '/',
  zt: '*', zu: '_', zv: '%',
}; // prettier-ignore

function zDecode(encoded: string): string {
  return encoded.replace(
    /z(\d[\da-f]{0,6})U|Z(\d{1,2})([TH])|[zZ]./g,
    (escape: string, hex?: string, arity?: string, kind?: string) => {
      if (hex) return String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff));
      if (!arity) return ESCAPES[escape] ?? escape;
      const commas = ','.repeat(Math.max(0, Number(arity) - 1));
      return kind === 'T' ? `(${commas})` : `(#${commas || ' '}#)`;
    },
  );
}

/** Neighbouring symbols are nearly always of one unit and module. */
function decodingRepeats(): (encoded: string) => string {
  let last = { encoded: '', decoded: '' };
  return (encoded) =>
    (encoded === last.encoded ? last : (last = { encoded, decoded: zDecode(encoded) })).decoded;
}
const [decodeUnit, decodeModule] = [decodingRepeats(), decodingRepeats()];

export interface HaskellSymbol {
  unit: string;
  module: string;
  name: string;
}

/** Reads `unit_Module_name_info` and its kin, where the main unit is left out. Null for any other symbol. */
export function parseHaskellSymbol(symbol: string): HaskellSymbol | null {
  const match = /^(?:([a-z][^_]*)_)?([A-Z][^_]*)_([^_]+)(?:_.*)?_(?:info|closure|entry|slow)$/.exec(symbol);
  if (!match || match[1] === 'stg') return null;
  return { unit: decodeUnit(match[1] ?? 'main'), module: decodeModule(match[2]), name: zDecode(match[3]) };
}
