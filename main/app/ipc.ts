// The only ways in which the main process hears a page.
import type { IpcMainEvent, WebContents } from 'electron';
import { z } from 'zod';
import { CHANNELS } from './channels.ts';
import { PAGE_URL } from './security.ts';

const MESSAGES = {
  /** A call as birpc sends it. `checked` looks at its arguments. */
  [CHANNELS.rpc]: z.object({
    t: z.literal('q'),
    i: z.string().optional(),
    m: z.string(),
    a: z.array(z.unknown()),
  }),
  [CHANNELS.dropped]: z.array(z.string()),
};

function isOwnPage({ senderFrame }: IpcMainEvent): boolean {
  return senderFrame?.parent === null && senderFrame.url.split('#')[0] === PAGE_URL;
}

/** Ignores a message of the wrong shape, and any from a frame that is not Stillframe's own page. */
export function listen<Channel extends keyof typeof MESSAGES>(
  contents: WebContents,
  channel: Channel,
  listener: (message: z.infer<(typeof MESSAGES)[Channel]>) => void,
): void {
  contents.ipc.on(channel, (event, message: unknown) => {
    if (isOwnPage(event) && MESSAGES[channel].safeParse(message).success)
      listener(message as z.infer<(typeof MESSAGES)[Channel]>);
  });
}
