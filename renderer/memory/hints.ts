export const OWN_HINT = 'The size of the objects themselves';
export const RETAINED_HINT = 'Their own size, and that of all that only they keep alive';
