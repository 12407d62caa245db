// A utility process for work on the whole library, where deleting gigabytes takes a while.
import { clearLibrary, evictOldest, libraryContents } from '../../store/library-contents.ts';
import { sweepLibrary } from '../../store/library.ts';
import type { LibraryFunctions } from './messages.ts';
import { serveParent } from './serve-parent.ts';

serveParent<LibraryFunctions>({ libraryContents, evictOldest, clearLibrary, sweepLibrary });
