// Listing the goroutines of a core, against Delve.
import { buildThreads } from '../../fixtures/go/threads.ts';
import { dumped, installed } from '../../versions/conda.ts';
import { endingIn, medians, run, runPeer, scratchFile, STILLFRAME, type Trial } from '../harness.ts';
import { costRow } from '../rows.ts';

const DLV = process.env.DLV ?? 'dlv';

function trialOf(count: number): Trial {
  async function* rows() {
    const exe = buildThreads(installed('go1.26', 'go-nocgo=1.26'), scratchFile('threads'));
    const { file } = await dumped(scratchFile(''), exe, ['many', String(count)]);
    const script = scratchFile('commands', 'goroutines -group userloc\nexit\n');
    const delve = [DLV, 'core', exe, file, '--init', script, '--allow-non-terminal-interactive'];
    const peer = await medians(async () => ({
      cost: await runPeer(delve, endingIn(new RegExp(`Total: ${count}\\b`))),
    }));
    const listed = endingIn(new RegExp(`${count.toLocaleString('en')} goroutines`));
    const own = await medians(() => run([...STILLFRAME, 'stacks', file, '--quick'], listed));
    yield costRow('`stacks --quick`', own, ['Delve', peer.cost?.seconds, 1]);
  }
  return { input: `${count.toLocaleString('en')} goroutines`, isHeadline: true, rows };
}

export default [10_000, 100_000].map(trialOf);
