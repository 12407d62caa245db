import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';

const ACCOUNTS = '/etc/passwd';
/** Lower ids are those of services, whose folders name nobody. */
const FIRST_PERSON = 1000;

/** The user's own home folder, and those of the other people on this machine. */
export function localHomes(): string[] {
  const accounts = existsSync(ACCOUNTS) ? readFileSync(ACCOUNTS, 'utf8').split('\n') : [];
  const others = accounts
    .map((line) => line.split(':'))
    .flatMap(([, , id, , , home]) => (Number(id) >= FIRST_PERSON && home ? [home] : []));
  return [homedir(), ...others];
}
