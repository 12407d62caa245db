import { type Stage, STAGES } from '../../../shared/input/ingest.ts';
import { stagesFor } from '../stages/plan.ts';
import { sqlViews, viewsIn } from './views.ts';

/** The first stage by which all that a query may use is stored. */
export function stageForQuery(query: string): Stage {
  const needed = viewsIn(query).flatMap((name) =>
    Object.values(sqlViews()[name].columns).map(({ stage }) => stage),
  );
  return (
    STAGES.find((stage) => stage !== 'waits' && needed.every((one) => stagesFor(stage).includes(one))) ??
    'findings'
  );
}
