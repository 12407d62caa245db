import type { Call, LoadedModule, Named, Subject } from '../../shared/contract.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import type { Timed } from '../timeline/timed.ts';

export interface Selection {
  subject: Subject | null;
  /** What to say if there is no subject. */
  named?: Named;
  /** The source to show, in place of the subject's own. */
  location?: SourceLocation | null;
  /** Of a retainer set. */
  retainers?: Named[];
  /** Of a frame: the one call whose variables to show. */
  call?: Call;
  module?: LoadedModule;
  timed?: Timed;
}
