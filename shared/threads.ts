/** `Thread “auditor”`, or `Thread 12` for one without a label. */
export function threadName({ id, label }: { id: string | number; label: string | null }): string {
  return label ? `Thread “${label}”` : `Thread ${id}`;
}
