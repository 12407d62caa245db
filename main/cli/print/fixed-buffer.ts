import { writeSync } from 'node:fs';

const STDOUT = 1;
const BUFFER_BYTES = 2 ** 16;
const MAX_BYTES_PER_UNIT = 3;
const PAUSE = new Int32Array(new SharedArrayBuffer(4));

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;
export const isClosedPipe = (error: unknown): boolean => codeOf(error) === 'EPIPE';

/** Waits for a slow reader, where `process.stdout` would pile the output up. */
function writeAll(bytes: Buffer): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(STDOUT, bytes, done);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(PAUSE, 0, 0, 1);
    }
  }
}

/** Standard output for work that cannot give way to the event loop. */
export class FixedBuffer {
  private readonly bytes = Buffer.allocUnsafe(BUFFER_BYTES);
  private length = 0;

  write(text: string): void {
    const room = text.length * MAX_BYTES_PER_UNIT;
    if (this.length + room > BUFFER_BYTES) this.flush();
    if (room > BUFFER_BYTES) writeAll(Buffer.from(text));
    else this.length += this.bytes.write(text, this.length);
  }

  flush(): void {
    writeAll(this.bytes.subarray(0, this.length));
    this.length = 0;
  }
}
