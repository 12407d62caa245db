// The paths of code that is not the program's own.
export const STANDARD_LIBRARY = /^<frozen |\/lib(?:64)?\/python3\.\d+t?\/(?!(?:site|dist)-packages\/)/;
export const PACKAGES = /\/(?:site|dist)-packages\//;
