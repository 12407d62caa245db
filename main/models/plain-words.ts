// Programs name threads and events after what they serve: an address, a host, a token, a command line.
// This keeps the parts of such a name that have the shape of words, and puts `…` for the rest.
import { sourceLanguage } from '../../shared/source/languages.ts';

const GAP = '…';
const MAX_NAME_LENGTH = 200;
const MAX_WORD_LENGTH = 64;
/** No ordinary word is longer, where random letters often are. */
const MAX_HUMP_LENGTH = 16;

/** A system's number for a thread or process, after its name. */
const NUMBERED = /(?:^Thread \d{1,10}| \((?:process )?\d{1,10}\))$/;

/** These hold characters that otherwise part words, so they go first. */
const WHOLE_SECRETS: [pattern: RegExp, replacement: string][] = [
  // Arguments follow an option, a path or the program's name.
  [/^(Program: \S+) .+|\s--?[a-z].*/is, `$1 ${GAP}`],
  [/(?<=^|[\s"'([:=])(?:[a-z]:|~|\.{1,2})?[\\/]\S.*/is, GAP],
  [/[a-z][a-z\d+.]*:(?=…)/gi, ''],
  [/=\s*(?:"[^"]*"?|'[^']*'?|\S*)/g, `=${GAP}`],
  [/\b(basic|bearer|passw(?:or)?d|secret|(?:auth|key|session|token)(?=:))\b[ :]+\S+/gi, `$1 ${GAP}`],
  [/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi, GAP],
  [/\d{1,3}([._-])\d{1,3}\1\d{1,3}\1\d{1,3}(?::\d+)?/g, GAP],
  // A card, a telephone or a network adapter.
  [/\b(?=(?:\d[ -]?){9})\d+(?:[ -]\d+){2,}|\b(?:[\da-f]{2}-){5}[\da-f]{2}\b/gi, GAP],
  [/(?<![\w:])\[?(?:[\da-f]{0,4}:){2,8}[\da-f]{0,4}(?:\](?::\d+)?)?(?![\w:])/gi, GAP],
];

const PIECE = /[^\s()[\]{}<>"'“”,;|=…]+/g;
const WORD = /[^-_:#/.$*&~+]+/g;
const HUMP = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\d+/gu;
const HOST_AND_PORT = /(?:^|[-_])[a-z][a-z\d]*:\d{2,5}$/;
const HOST_ENDING = /^(?:com|net|org|io|dev|cloud|internal|local|localdomain|lan|corp|svc|example|test)$/i;
/** Names of events and packages, which are dotted and in lower case as hosts are. */
const CODE_NAMESPACE = /^(?:v8|fs\.a?sync|com|org|android|javax?|jdk)\./i;
const OPERATION =
  /^(?:call|close|compile|connect|execute|get|handle|load|lookup|open|parse|post|query|read|render|request|run|send|set|start|stop|write)$/;
/** `kworker/0:1`, `I/O`, and the events of a processor's counters. Other slashes are those of paths. */
const SLASHED_NAME =
  /^(?:[^/]+\/u?\d[^/]*|.*\bI\/O\b[^/]*|(?:cpu|arm|uncore|intel|ibs|power)\w*\/[^/]+\/\w*)$/;
const WORD_AND_NUMBER = /^(?![\da-f]+$)([a-z]{3,8})\d{6,}$/;
const BEFORE_SECRET = /^(?:ghp|key|passw(?:or)?d|pk|secret|sk|tok|token)$/i;

/** Random letters change case more often than joined words do, and have fewer vowels. */
function looksRandom(word: string, humps: string[]): boolean {
  if (word.length < 8 || !/^\w+$/.test(word)) return false;
  const vowelShare = word.replace(/[^aeiouy]/gi, '').length / word.length;
  const mute = humps.filter((hump) => /^[^aeiouy\d]+$/i.test(hump)).length;
  return word.length / humps.length < 2.5 || mute > 2 || (word.length >= 16 && vowelShare < 0.25);
}

function isWord(word: string): boolean {
  const humps = word.match(HUMP) ?? [];
  if (word.length > MAX_WORD_LENGTH || humps.join('') !== word) return false;
  if (word.length <= 5) return true;
  const isHexadecimal = /^(?:0x)?[\da-f]+$/i.test(word) && /\d/.test(word);
  // `CompilerThread0` and `Base64Encode` have their digits at the end of a word.
  const hasStrayDigits = /\d{4}|\d(?!\d|$|j\d?$|\p{Lu}\p{Ll}{2})/u.test(word);
  const isUnspeakable = (hump: string): boolean =>
    /^[a-z]+$/i.test(hump) && (hump.length > MAX_HUMP_LENGTH || /[^aeiouy]{7}/i.test(hump));
  return !isHexadecimal && !hasStrayDigits && !looksRandom(word, humps) && !humps.some(isUnspeakable);
}

/** A dotted name counts as a host's unless something shows that it is code. */
function mayBeHost(piece: string): boolean {
  const parts = piece.replace(/^\.+|\.+$/g, '').split('.');
  if (parts.length === 1) return HOST_AND_PORT.test(piece);
  const [owner, last] = parts.slice(-2);
  if (
    parts.slice(1).some((part) => HOST_ENDING.test(part.replace(/\W.*/, ''))) &&
    !/^(com|org)$/.test(parts[0])
  )
    return true;
  const isCode =
    CODE_NAMESPACE.test(piece) ||
    /^\p{L}*\p{Lu}\p{Ll}/u.test(last) ||
    (/^\p{Lu}\w*\p{Ll}\w*$/u.test(owner) && /^\w+$/.test(last)) ||
    (parts.length === 2 && (/^\d+$/.test(last) || OPERATION.test(last) || isScript(piece)));
  return !isCode;
}

const isScript = (piece: string): boolean => sourceLanguage(piece) !== undefined || piece.endsWith('.jar');

function plainPiece(piece: string): string {
  if (piece.includes('@') || mayBeHost(piece)) return GAP;
  const slash = SLASHED_NAME.test(piece) ? -1 : piece.indexOf('/');
  let before = '';
  for (const { 0: word, index } of piece.matchAll(WORD)) {
    const isSecret = BEFORE_SECRET.test(before) && !/^[a-z]+$|^\d{1,3}$/i.test(word);
    if (isSecret || (slash >= 0 && index > slash)) return piece.slice(0, index) + GAP;
    if (!isWord(word)) return piece.slice(0, index) + (WORD_AND_NUMBER.exec(word)?.[1] ?? '') + GAP;
    before = word;
  }
  return piece;
}

/** `RMI TCP Connection(3)-…`, `GET …`. A name that is all plain words comes back as it is. */
export function plainWords(name: string): string {
  const number = NUMBERED.exec(name.slice(-MAX_NAME_LENGTH))?.[0] ?? '';
  let text = name.slice(0, name.length - number.length);
  if (text.length > MAX_NAME_LENGTH) text = text.slice(0, MAX_NAME_LENGTH - 1).replace(/\S*$/, GAP);
  for (const [pattern, replacement] of WHOLE_SECRETS) text = text.replace(pattern, replacement);
  const script = text.matchAll(/\S+(?= \S)/g).find(([word]) => isScript(word));
  if (script) text = `${text.slice(0, script.index)}${script[0]} ${GAP}`;
  return text.replace(PIECE, plainPiece).replace(/…(?:[\s.:-]*…)+/g, GAP) + number;
}
