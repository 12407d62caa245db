import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { unlessUnreadable } from '../source/access.ts';

const ACCOUNTS = '/etc/passwd';
/** Lower ids are those of services, whose folders name nobody. */
const FIRST_PERSON = 1000;
const LOGIN_VARIABLES = ['USER', 'LOGNAME', 'USERNAME', 'SUDO_USER'];

function otherPeoplesHomes(): string[] {
  const accounts = existsSync(ACCOUNTS) ? readFileSync(ACCOUNTS, 'utf8').split('\n') : [];
  return accounts
    .map((line) => line.split(':'))
    .flatMap(([, , id, , , home]) => (Number(id) >= FIRST_PERSON && home ? [home] : []));
}

/** Those of the user and of the other people on this machine. `~NAME` is that login's home, wherever it is. */
export function localHomes(): string[] {
  // `HOME` may have been set to another folder. In a container, the user may have no account at all.
  const account = unlessUnreadable(() => userInfo());
  const own = [homedir(), account?.homedir ?? ''].filter(Boolean);
  // Compilers record a path with its links followed.
  const real = own.flatMap((home) => unlessUnreadable(() => realpathSync.native(home)) ?? []);
  const logins = [account?.username, ...LOGIN_VARIABLES.map((name) => process.env[name])];
  return [...own, ...real, ...otherPeoplesHomes(), ...logins.flatMap((login) => (login ? `~${login}` : []))];
}
