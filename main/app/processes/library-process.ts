// A utility process for work on the whole library, where deleting or reading gigabytes takes a while.
import { settle } from '../../engine/notes/finding.ts';
import { withNotes } from '../../engine/notes/notebooks.ts';
import { clearLibrary, evictOldest, libraryContents } from '../../store/library-contents.ts';
import { sweepLibrary } from '../../store/library.ts';
import type { LibraryFunctions } from './messages.ts';
import { serveParent } from './serve-parent.ts';

serveParent<LibraryFunctions>({
  libraryContents,
  evictOldest,
  clearLibrary,
  sweepLibrary,
  settle: (identity) => void withNotes((database) => settle(database, identity)),
});
