import { savedView, type SavedView, viewState, type ViewState } from './view-state.ts';

export type View = ViewState['view'];
export type ThreadsMode = ViewState['threadsMode'];
export type MemoryMode = ViewState['memoryMode'];
export type GrowthMode = ViewState['growthMode'];
/** Each screen keeps its own selection, so that the inspector always matches what is beside it. */
export type Screen =
  | Exclude<View, 'threads' | 'memory' | 'growth' | 'profile'>
  | ThreadsMode
  | MemoryMode
  | `growth-${GrowthMode}`
  | `profile-${ViewState['profile']['mode']}`;

/** Where the user is in a tab. It holds no handles, so it outlasts a new analysis of the same file. */
export interface Navigation extends ViewState {
  readonly screen: Screen;
  /** A copy of the whole state, as plain JSON. */
  saved(): SavedView;
  /** Takes anything. Returns false, and changes nothing, unless it is a saved view. */
  restore(value: unknown): boolean;
}

function screenOf({ view, threadsMode, memoryMode, growthMode, profile }: ViewState): Screen {
  if (view === 'threads') return threadsMode;
  if (view === 'memory') return memoryMode;
  if (view === 'growth') return `growth-${growthMode}`;
  return view === 'profile' ? `profile-${profile.mode}` : view;
}

export function newNavigation(): Navigation {
  const navigation: Navigation = $state({
    ...viewState.parse({}),
    get screen() {
      return screenOf(navigation);
    },
    // Parsing copies, and leaves out whatever the schema does not list.
    saved: () => ({ ...viewState.parse(navigation), version: 1 }),
    restore(value) {
      const { success, data } = savedView.safeParse(value);
      if (success) Object.assign(navigation, viewState.parse(data));
      return success;
    },
  });
  return navigation;
}
