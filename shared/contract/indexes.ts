// Each index type is named after the table that it points into. They are plain numbers, so the compiler does not
// tell them apart. An index is valid for one analysis only.

/** Into the heap's columns, such as `site` and `size`. Object 0 is the synthetic root. */
export type ObjectIndex = number;
/** Into the `sites` table. */
export type SiteIndex = number;
/** Into the `frames` table. */
export type FrameIndex = number;
/** Into the columns `stackParent`, `stackFrame` and `stackRepeat`. */
export type StackIndex = number;
/** Into the `threads` table, which has the threads of a snapshot. */
export type ThreadIndex = number;
/** Into the `sampledThreads` table, which has the threads of a profile. */
export type SampledThreadIndex = number;
/** Into the `profiles` table. */
export type ProfileIndex = number;
