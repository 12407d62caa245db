import type { Problem } from '../../../shared/input/problems.ts';
import type { TimelineBuilder } from '../../models/timeline-builder.ts';
import type { BandName } from '../../models/timeline.ts';
import type { Input } from '../format.ts';
import {
  BREAKDOWNS,
  type BreakdownLetter,
  guessLetter,
  infoBand,
  namedBand,
  stackBand,
} from '../common/ghc-profile/bands.ts';
import { Censuses, NO_CENSUS } from '../common/ghc-profile/censuses.ts';
import { withSideNames } from '../common/ghc-profile/side-names.ts';
import { u64At } from './header.ts';
import * as kinds from './kinds.ts';
import type { Cursor } from './replay.ts';
import type { Survey } from './survey.ts';

/** Starts the id of a band by stack, whose cost centres' numbers follow as they are in the file. No name has it. */
const BY_STACK = '\0';

export class HeapProfile {
  private readonly survey: Survey;
  private readonly censuses: Censuses;
  private lossesBefore = 0;

  constructor(builder: TimelineBuilder, survey: Survey) {
    this.survey = survey;
    this.censuses = new Censuses(builder);
  }

  visit({ id, time, bytes, view, start, end, segment }: Cursor): void {
    const { censuses } = this;
    // A census with a hole in it would look like a heap that shrank.
    if (segment.lossesBefore !== this.lossesBefore) censuses.drop();
    this.lossesBefore = segment.lossesBefore;
    if (id === kinds.BAND_BY_NAME) {
      censuses.add(
        bytes.toString('utf8', start + 9, bytes[end - 1] === 0 ? end - 1 : end),
        u64At(view, start + 1),
      );
    } else if (id === kinds.BAND_BY_STACK) {
      const stackEnd = Math.min(end, start + 10 + 4 * bytes[start + 9]);
      censuses.add(BY_STACK + bytes.toString('latin1', start + 10, stackEnd), u64At(view, start + 1));
    } else if (id === kinds.CENSUS_END) {
      censuses.end();
    } else if (id === kinds.CENSUS_START || id === kinds.BIOGRAPHY_START) {
      // Old logs do not mark a census's end. Biographies are all written at exit, and say when they were taken.
      censuses.end();
      censuses.begin(id === kinds.CENSUS_START ? time : Math.min(time, u64At(view, start + 8)));
    }
  }

  finish(input: Input): Parameters<TimelineBuilder['finish']>[1] & { warnings: Problem[] } {
    const { censuses, survey } = this;
    const { ending, losses } = survey.layout;
    if (ending !== 'cut' && losses.length === this.lossesBefore) censuses.end();
    const byStack = censuses.ids.some((id) => id.startsWith(BY_STACK));
    const letter = byStack ? 'c' : (survey.letter ?? guessLetter(censuses.ids));
    const named = withSideNames(
      input,
      letter,
      censuses.ids.map((id) => this.nameOf(letter, id)),
      censuses.weights,
    );
    const isMissed = survey.letter !== null && censuses.count === 0 && ending !== 'cut';
    return {
      breakdown: BREAKDOWNS[letter],
      bands: named.bands,
      warnings: isMissed ? [NO_CENSUS] : named.warnings,
    };
  }

  private nameOf(letter: BreakdownLetter, id: string): BandName {
    if (id.startsWith(BY_STACK)) {
      const numbers = Buffer.from(id.slice(1), 'latin1');
      const length = numbers.length >> 2;
      return stackBand(
        Array.from({ length }, (_, at) => this.survey.costCentre(numbers.readUInt32BE(4 * at))),
      );
    }
    // C's `%p` has no prefix on Windows.
    const digits = letter === 'i' ? /^(?:0x)?([\da-f]{1,16})$/i.exec(id)?.[1].padStart(16, '0') : undefined;
    const table =
      digits && this.survey.infoTable(parseInt(digits.slice(0, 8), 16), parseInt(digits.slice(8), 16));
    return table ? infoBand(id, table) : namedBand(letter, id);
  }
}
