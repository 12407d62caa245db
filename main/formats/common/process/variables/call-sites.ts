// What a caller passed. A call site describes its arguments, but a tail call may have come between it and the callee.
import { isMangled } from '../../../../debuginfo/demangle.ts';
import { readEntryName } from '../../../../debuginfo/dwarf/entry-names.ts';
import {
  below, type Entry, entryAddress, hasCode, isCallSite, isTailCall,
} from '../../../../debuginfo/dwarf/function-entries.ts'; // prettier-ignore
import type { Block, EntryReference } from '../../../../debuginfo/dwarf/unit.ts';
import { type Passed, registerIn } from '../../../../debuginfo/values/evaluate.ts';

export const callSitesIn = (own: Entry): Entry[] => below(own).filter(isCallSite).toArray();

/** As stated in the file. */
export function returnAddressOf({ unit, attributes }: Entry): number | null {
  const stated = attributes.callReturnPc ?? attributes.lowPc;
  return stated ? unit.address(stated) : null;
}

/** Null for a call through a pointer. */
export const calleeOf = ({ unit, attributes }: Entry): EntryReference | null =>
  unit.referenced(attributes.callOrigin ?? attributes.abstractOrigin);

/** The stated address of a callee that has its code in the caller's own unit, or else the names that it links by. */
export function targetOf(callee: EntryReference): number | string[] {
  const attributes = callee.unit.entryAt(callee.offset);
  const address = hasCode(attributes) ? entryAddress(callee, attributes) : null;
  const { name, linkageName } = readEntryName(callee);
  return (
    address ??
    [linkageName, linkageName && isMangled(linkageName) ? null : name].filter((one) => one !== null)
  );
}

export const tailCallsIn = (own: Entry): Entry[] => callSitesIn(own).filter(isTailCall);

/** The expression for what a call site passes. */
export function argumentAt({ children }: Entry, passed: Passed): Block | null {
  const found = children.find(({ unit, attributes: { location, callParameter, abstractOrigin } }) => {
    if ('parameter' in passed)
      return unit.referenced(callParameter ?? abstractOrigin)?.offset === passed.parameter.offset;
    const block = location && unit.block(location);
    return block ? registerIn(block) === passed.register : false;
  });
  return found?.attributes.callValue ? found.unit.block(found.attributes.callValue) : null;
}
