import type { TopQuery } from '../../shared/contract.ts';
import type { Column } from '../table/column.ts';
import type { ViewState } from '../trace/view-state.ts';

/** Lets a column of a table of functions be sorted by. */
export function sortBy({ profile }: ViewState, sort: TopQuery['sort']): Column<never>['sort'] {
  return {
    active: profile.sort === sort,
    order: sort === 'name' ? 'ascending' : 'descending',
    choose: () => (profile.sort = sort),
  };
}
