<!-- The views of a comparison of two profiles. -->
<script lang="ts">
  import type { Profile, TreeNode } from '../../shared/contract.ts';
  import { baselineScale, counterpart, WEIGHT_FORMATS } from '../../shared/text/profiles.ts';
  import TreeExplorer from '../flame/TreeExplorer.svelte';
  import Change from '../growth/Change.svelte';
  import { changeColumns } from '../growth/change-columns.ts';
  import Claims from '../growth/Claims.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Notice from '../ui/Notice.svelte';
  import Place from '../ui/Place.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import FunctionChanges from './FunctionChanges.svelte';
  import ProfileToolbar from './ProfileToolbar.svelte';
  import TransformBar from './TransformBar.svelte';

  interface Props {
    after: Profile;
    /** The baseline's. Not empty. */
    earlier: Profile[];
  }
  const { after, earlier }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  const before = $derived(counterpart(after, earlier) ?? after);
  const format = $derived(WEIGHT_FORMATS[after.unit]);
  const isAlike = $derived(before.unit === after.unit);
  const mode = $derived(navigation.growthMode === 'function' ? 'function' : 'tree');
  const comparison = $derived({
    profile: after.profile,
    transforms: $state.snapshot(navigation.profile.transforms),
    normalised: navigation.profile.normalised,
    ...trace.samples.frames,
  });
  const findings = new Answer(() => trace.source.profileFindings(comparison));

  function columns(bottomUp: boolean): Column<TreeNode>[] {
    return [
      {
        title: bottomUp ? 'Function, then its callers' : 'Function',
        width: WIDTHS.name,
        cell: name,
        saved: savedName,
      },
      { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
      ...changeColumns(WIDTHS.bytes, format, difference),
    ];
  }
</script>

{#snippet name(node: TreeNode)}<Name of={node} />{/snippet}
{#snippet place(node: TreeNode)}<Place of={node} />{/snippet}
{#snippet difference({ change }: TreeNode)}{#if change}<Change {...change} {format} />{/if}{/snippet}

<ProfileToolbar hasFilter={mode === 'function'}>
  {#snippet start()}
    <Segmented
      label="Changes view"
      options={[
        ['tree', 'Flame graph'],
        ['function', 'Functions'],
      ]}
      bind:value={() => mode, (chosen) => (navigation.growthMode = chosen)}
    />
  {/snippet}
  {#snippet end()}
    <label
      class="switch"
      title="Scale the earlier profile to the total of this one, so that shares are compared"
    >
      <input
        type="checkbox"
        disabled={!isAlike}
        bind:checked={
          () => comparison.normalised || !isAlike, (checked) => (navigation.profile.normalised = checked)
        }
      />
      Normalise
    </label>
  {/snippet}
</ProfileToolbar>
<div class="strip">
  <p>
    {#if isAlike}
      The total went from {format(before.total)} to {format(after.total)}:
      <strong><Change before={before.total} after={after.total} {format} /></strong>.
    {/if}
    {#if before.name !== after.name}The earlier profile measures {before.name}.{/if}
    {#if baselineScale(before, after, comparison.normalised) !== 1}Shares are compared below.{/if}
    <span class="muted">Orange has grown and blue has shrunk.</span>
  </p>
  {#each findings.value?.warnings ?? [] as warning (warning)}<Notice>{warning}</Notice>{/each}
  <Claims claims={findings.value?.claims ?? []} />
</div>
{#if mode === 'function'}
  <FunctionChanges {comparison} {format} />
{:else}
  <TreeExplorer
    label="Changes in the call tree"
    screen="growth-{navigation.growthMode}"
    graph="changes"
    tree={(bottomUp) => ({ kind: 'sample-changes', bottomUp, ...comparison })}
    {columns}
    weight={format}
    defaultColouring="change"
  >
    {#snippet actions(node)}<TransformBar target={node} />{/snippet}
  </TreeExplorer>
{/if}
