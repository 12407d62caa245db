/** The IPC channels between the main process and the preload script. */
export const CHANNELS = { rpc: 'rpc', port: 'port', dropped: 'dropped' } as const;
