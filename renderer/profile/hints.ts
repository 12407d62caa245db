export const SELF_HINT = 'Samples in which the function itself was running';
export const TOTAL_HINT = 'Samples in which the function, or anything that it called, was running';
