// Parsing all of a large program takes seconds, and only the heads of some functions are wanted. So the
// statements that hold none are cut out first. This goes by brackets alone and can be misled, as by the text in
// JSX. What is left then fails to parse, and the caller parses the whole.
import { firstIndex } from '../../../../shared/util/binary-search.ts';

export interface Skimmed {
  text: string;
  /** From an offset in `text` to one in the whole. */
  wholeOffset: (offset: number) => number;
}

const SIGN = /[{}()[\];`/"']/g;
const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?/y;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)?/y;
const REGEXP_REST = /(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const BEFORE_REGEXP = /(?<=(?:[(,=:[&|?{;>]|[^\w)\]]!|\b(?:return|typeof|case))\s{0,80})/y;
const COMMENTS = String.raw`(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*`;
const GOING_ON = String.raw`(?:else|catch|finally|while|from|as|satisfies|in|instanceof)\b`;
const GOES_ON = new RegExp(COMMENTS + GOING_ON, 'y');
const STARTS_STATEMENT = new RegExp(String.raw`\n${COMMENTS}(?!${GOING_ON})[\w$#@]`, 'y');

/** In place of where a statement started: these brackets hold no statements that could be cut. */
const [EXPRESSION, SWITCHED, TEMPLATE] = [-1, -2, -3];

/** `wanted` are offsets, in order. */
export function skim(text: string, wanted: number[]): Skimmed {
  /** Pairs of a start and an end. */
  const cuts: number[] = [];
  let cutCount = 0;
  /** How many of `wanted` lie behind. */
  let passed = 0;
  const outer: number[] = [];
  let start = 0;
  let closed = EXPRESSION;

  function endOf(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : -1;
  }

  const isSwitched = (at: number): boolean => text.endsWith('switch', text[at - 1] === ' ' ? at - 1 : at);

  function endStatement(end: number): void {
    if (start < 0) return;
    while (passed < wanted.length && wanted[passed] < end) passed++;
    if (passed === 0 || wanted[passed - 1] < start) {
      let from = start;
      for (; cutCount > 0 && cuts[cutCount - 1] >= start; cutCount -= 2)
        from = Math.min(from, cuts[cutCount - 2]);
      cuts[cutCount++] = from;
      cuts[cutCount++] = end;
    }
    start = end;
  }

  function open(inner: number): void {
    outer.push(start);
    start = inner;
  }

  function passTemplate(from: number): number {
    const end = endOf(TEMPLATE_TEXT, from);
    if (text[end - 1] === '{') open(TEMPLATE);
    return end;
  }

  /** From just after a slash or a quote. */
  function passText(from: number): number {
    const end = endOf(COMMENT_OR_STRING, from - 1);
    if (end >= 0) return end;
    return endOf(BEFORE_REGEXP, from - 1) < 0 ? from : Math.max(from, endOf(REGEXP_REST, from));
  }

  for (let end = endOf(SIGN, 0); end >= 0; end = endOf(SIGN, end)) {
    const sign = text[end - 1];
    const before = closed;
    closed = EXPRESSION;
    if (sign === '{') open(before === SWITCHED ? EXPRESSION : end);
    else if (sign === '(' || sign === '[') open(isSwitched(end - 1) ? SWITCHED : EXPRESSION);
    else if (sign === '`') end = passTemplate(end);
    else if (sign === ';') {
      if (start >= 0 && endOf(GOES_ON, end) < 0) endStatement(end);
    } else if (sign === '}' || sign === ')' || sign === ']') {
      endStatement(end - 1);
      closed = start;
      start = outer.pop() ?? EXPRESSION;
      if (closed === TEMPLATE) end = passTemplate(end);
      else if (sign === '}' && endOf(STARTS_STATEMENT, end) >= 0) endStatement(end);
    } else end = passText(end);
  }
  return without(text, cuts.slice(0, cutCount));
}

function without(text: string, cuts: number[]): Skimmed {
  const [pieces, starts, wholeStarts]: [string[], number[], number[]] = [[], [], []];
  for (let cut = 0, length = 0; cut <= cuts.length; cut += 2) {
    const from = cut === 0 ? 0 : cuts[cut - 1];
    const piece = text.slice(from, cuts.at(cut));
    pieces.push(piece);
    starts.push(length);
    wholeStarts.push(from);
    length += piece.length;
  }
  return {
    text: pieces.join(''),
    wholeOffset(offset) {
      const piece = firstIndex(starts.length, (at) => starts[at] > offset) - 1;
      return wholeStarts[piece] + offset - starts[piece];
    },
  };
}
