/** The names of the parts of a process's memory that CPython has. */
export const PYTHON_PARTS = {
  live: 'Live Python objects',
  garbage: 'Python garbage not yet collected',
  free: 'Free in Python’s allocator',
  overhead: 'Attribute values, rounding and buffers in Python’s allocator',
};
