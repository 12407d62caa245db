import { baseName } from '../../../../shared/text/format.ts';
import { shortName } from '../../../debuginfo/short-name.ts';
import { plainFrame } from '../../../models/frames.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { javaFrame, withoutHiddenSuffix } from '../../../runtimes/art/java-frames.ts';

/** A place may have brackets of its own, as Dalvik's `(null):-1` does. ART marks fast native methods with `!`. */
export const JAVA_FRAME = /^at ([^\s(!]+)!? ?\((.*)\)$/;
/** The address, then the module and symbol. */
export const NATIVE_FRAME = /^(?:native: +)?#\d+ +pc +(?:0x)?([0-9a-f]{1,16}) +(\S.*)$/;
const SYSTEM_PATH = /^(?:\/(?:apex|system|system_ext|vendor)\/|\[|\/memfd:|lib(?:c|art)\.so)/;
/** What stands for an unknown or obfuscated file has no extension. Dalvik's `~` marks the start of a method. */
const PLACE = /^([^:@]+\.[A-Za-z]+):~?(\d{1,9})$/;
const NOT_A_SYMBOL = / \((?:BuildId: \w+|offset \w+|deleted|\?\?\?)\)/g;

function javaFrameOf([, call, source]: RegExpExecArray): FrameRecord {
  // HotSpot puts the class loader and the module before one or the other.
  const [name, place] = [withoutHiddenSuffix(call), source].map((text) =>
    text.slice(text.lastIndexOf('/') + 1),
  );
  const dot = name.lastIndexOf('.');
  const [, file = null, line = null] = PLACE.exec(place) ?? [];
  const frame = javaFrame('java', {
    className: name.slice(0, Math.max(dot, 0)),
    method: name.slice(dot + 1),
    file,
    line: line === null ? null : Number(line),
  });
  return { ...frame, type: /^native method$/i.test(place) ? 'native method' : null };
}

function nativeFrameOf([, pc, rest]: RegExpExecArray): FrameRecord {
  const [path, ...others] = rest.replace(NOT_A_SYMBOL, '').split(' (');
  const symbol = others.join(' (').replace(/(?:\+\d+)?\)$/, '') || null;
  const module = baseName(path);
  const address = `0x${pc.replace(/^0+(?=.)/, '')}`;
  return plainFrame(symbol ? shortName(symbol) : `${module}+${address}`, {
    ...(symbol && { fullName: symbol }),
    kind: 'native',
    function: symbol,
    category: SYSTEM_PATH.test(path) ? 'runtime' : 'frame',
    module,
    address,
  });
}

/** The line is a Java frame or a native one. */
export function frameOf(line: string): FrameRecord {
  const java = JAVA_FRAME.exec(line);
  return java ? javaFrameOf(java) : nativeFrameOf(NATIVE_FRAME.exec(line) as RegExpExecArray);
}
