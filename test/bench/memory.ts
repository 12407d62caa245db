// Peak resident memory of a tree of processes, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

const POLL_MS = 50;

/** The kernel keeps each process's peak, so polling misses only growth in its very last moments. */
function recordPeaks(pid: string, peaks: Map<string, number>): void {
  try {
    const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    if (kibibytes) peaks.set(pid, Number(kibibytes) * 1024);
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g);
      children?.forEach((child) => recordPeaks(child, peaks));
    }
  } catch {
    // It has just ended.
  }
}

/** Returns a function that stops watching. `totalBytes` adds every process's peak, so it is an upper bound. */
export function watchMemory(pid: number) {
  const peaks = new Map<string, number>();
  const poll = () => recordPeaks(String(pid), peaks);
  const timer = setInterval(poll, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    poll();
    const bytes = [...peaks.values()];
    return { largestBytes: Math.max(...bytes), totalBytes: bytes.reduce((a, b) => a + b, 0) };
  };
}
