import type { Grouping, GrowthGrouping } from '../../shared/contract.ts';

export type View = 'overview' | 'threads' | 'memory' | 'growth' | 'modules';
export type ThreadsMode = 'stacks' | 'merged';
export type MemoryMode = 'retained' | Grouping | 'sets';
export type GrowthMode = 'tree' | GrowthGrouping;
/** Each screen keeps its own selection, so that the inspector always matches what is beside it. */
export type Screen = 'overview' | 'modules' | ThreadsMode | MemoryMode | `growth-${GrowthMode}`;

/** Where the user is in a tab. It holds no handles, so it outlasts a new analysis of the same file. */
export class Navigation {
  view: View = $state('overview');
  threadsMode: ThreadsMode = $state('stacks');
  memoryMode: MemoryMode = $state('retained');
  growthMode: GrowthMode = $state('tree');
  /** Empty for every state. */
  threadState = $state('');
  threadText = $state('');
  /** The path of the module that was last selected. */
  module: string | null = null;

  get screen(): Screen {
    const screens: Record<View, Screen> = {
      overview: 'overview',
      threads: this.threadsMode,
      memory: this.memoryMode,
      growth: `growth-${this.growthMode}`,
      modules: 'modules',
    };
    return screens[this.view];
  }
}
