import type { TraceIdentity } from '../../shared/input/ingest.ts';
import { offerSentence } from '../../shared/notes/notes.ts';
import { say } from './print/output.ts';

/** Quoted if a shell would take it apart. */
const asArgument = (path: string): string =>
  /^[\w./:@+,=-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;

/** For a reply whose notes its original lacks: says how to bring them there. */
export async function hintAtMerging(file: string, identity: TraceIdentity): Promise<void> {
  if (identity.original === null) return;
  const [{ mergeOffer }, { withNotes }] = await Promise.all([
    import('../engine/notes/merging.ts'),
    import('../engine/notes/notebooks.ts'),
  ]);
  const offer = withNotes((database) => mergeOffer(database, identity));
  if (!offer) return;
  const original = offer.file === null ? 'ORIGINAL' : asArgument(offer.file);
  say([`${offerSentence(offer)} To bring them there: stillframe note merge ${original} ${asArgument(file)}`]);
}
