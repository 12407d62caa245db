// The global variables that hold some run-time addresses.
import { rangeAt } from '../../../../target/module.ts';
import type { LoadedImage, Target } from '../../../../target/target.ts';

export interface Global {
  image: LoadedImage;
  /** As the linker has it. */
  symbol: string;
  start: number;
  size: number;
}

/** It makes one pass over the symbols of each module that has any of them. */
export function globalsAt({ images }: Target, addresses: number[]): Map<number, Global> {
  const globals = new Map<number, Global>();
  const ascending = [...new Set(addresses)].sort((a, b) => a - b);
  for (const [image, own] of Map.groupBy(ascending, (address) => rangeAt(images, address)))
    image?.debug?.variablesAt(own.map((address) => address - image.bias)).forEach((symbol, at) => {
      if (!symbol) return;
      const { name, address, size } = symbol;
      globals.set(own[at], { image, symbol: name, start: address + image.bias, size });
    });
  return globals;
}
