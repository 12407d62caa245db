/**
 * Smaller columns are left to the garbage collector: once any buffer is detached, V8 checks for that at every
 * access. This has a module of its own so that the tests can replace it with 0.
 */
export const MIN_RELEASED_BYTES = 2 ** 21;
