import type { Start } from './build-check.ts';

/** Nobody writes lines as long. */
const FAR_COLUMN = 300;
const ENOUGH_FUNCTIONS = 3;

export const hasMinifiedName = ({ name }: Start): boolean => name.length === 1 || name.length === 2;

export const looksMinified = (starts: Start[]): boolean =>
  starts.filter((start) => start.column > FAR_COLUMN && hasMinifiedName(start)).length >= ENOUGH_FUNCTIONS;
