<!-- Threads with identical stacks in groups, above the stack of the selected one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Thread, ThreadFilter, ThreadGroup } from '../../shared/contract.ts';
  import { formatCount } from '../../shared/text/format.ts';
  import { threadNoun, threadId } from '../../shared/text/threads.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Split from '../ui/Split.svelte';
  import Marks from './Marks.svelte';
  import OnStack from './OnStack.svelte';
  import Stack from './Stack.svelte';

  interface Props {
    filter: ThreadFilter;
  }
  const { filter }: Props = $props();
  const trace = getTrace();

  const wanted = $derived(trace.wanted.stacks);
  // Deadlocked threads move to the top once they are known.
  const hasWaits = $derived(trace.has('waits'));

  const hasLocals = $derived(trace.info.value?.hasHeap && !trace.info.value.isNative);

  // A member of a group is shown as a group of one.
  const rows = $derived.by(() => {
    void wanted;
    void hasWaits;
    const matching = filter;
    return new RowTree<ThreadGroup>({
      async page(range, [group]) {
        if (!group) return trace.source.threadGroups({ ...matching, ...range });
        const page = await trace.source.threads({ ...matching, ...range, sameAs: group.threads[0].thread });
        return {
          ...page,
          rows: page.rows.map((thread, at) => ({
            count: 1,
            threads: [thread],
            deadlocked: Number(range.offset + at < group.deadlocked),
            areBehind: group.areBehind,
            place: group.place,
          })),
        };
      },
      expandable: ({ count }) => count > 1,
    });
  });
  const memberOf = ({ threads }: ThreadGroup): Thread =>
    threads.find((member) => member.thread === wanted?.key) ?? threads[0];
  const thread = $derived(rows.selected && memberOf(rows.selected.row));

  $effect.pre(() => {
    void rows;
    untrack(() => trace.select('stacks', null));
  });

  function isStart({ threads, place, deadlocked }: ThreadGroup): boolean {
    if (wanted && filter.text) return threads.some((member) => member.thread === wanted.key);
    return threads[0].crashed || deadlocked > 0 || Boolean(place?.location);
  }

  function select(group: ThreadGroup): void {
    const member = memberOf(group);
    trace.navigation.thread = threadId(member);
    trace.select('stacks', {
      subject: { kind: 'thread', thread: member.thread },
      location: group.place?.location,
    });
  }
</script>

{#snippet members(group: ThreadGroup)}
  {const { count, threads } = $derived(group)}
  {const names = $derived(threads.map((one) => one.label ?? `${threadNoun(one)} ${one.id}`).join(', '))}
  <span class="clip" title={names}>
    {#if count > 1}
      <strong>{formatCount(count)} {threadNoun(threads[0])}s</strong>
      <span class="muted">{names}{count > threads.length ? ', …' : ''}</span>
    {:else}
      {names}
    {/if}
  </span>
  <Marks {group} />
{/snippet}
{#snippet onStack(group: ThreadGroup)}<OnStack {group} />{/snippet}
{#snippet state({ threads: [first] }: ThreadGroup)}<span
    class="clip"
    title="{first.stateText} ({first.state})"
  >
    {first.stateText}
  </span>{/snippet}
{#snippet where({ place }: ThreadGroup)}{#if place}<Name of={place} />{/if}{/snippet}
{#snippet source({ place }: ThreadGroup)}{#if place}<Place of={place} />{/if}{/snippet}
{#snippet depth({ threads: [first] }: ThreadGroup)}
  {#if first.cutReason !== null}<span class="cut" title={first.cutReason}>cut at</span>{/if}
  {formatCount(first.depth)}
{/snippet}

<Split label="Thread list height" direction="vertical" firstPercent={44}>
  {#snippet first()}
    <Table
      label="Threads"
      {rows}
      columns={[
        {
          title: 'Threads',
          width: 'minmax(130px, 3.4fr)',
          cell: members,
          saved: ({ count, threads: [{ id, label }] }) =>
            count > 1 ? { threads: count, id: null, label: null } : { threads: 1, id, label },
        },
        ...(hasLocals
          ? [{ title: 'On its stack', width: 'minmax(70px, 2fr)', cell: onStack, saved: () => ({}) }]
          : []),
        {
          title: 'State',
          width: 'minmax(80px, 1.9fr)',
          cell: state,
          saved: ({ threads: [{ stateText }] }) => ({ state: stateText }),
        },
        {
          title: 'In',
          width: 'minmax(70px, 1.3fr)',
          cell: where,
          saved: ({ place }) => ({ name: place?.name ?? null }),
        },
        { title: 'Source', width: WIDTHS.place, cell: source, saved: ({ place }) => savedPlace(place) },
        {
          title: 'Frames',
          width: WIDTHS.count,
          figures: true,
          cell: depth,
          saved: ({ threads: [{ depth, cutReason }] }) => ({ frames: depth, cut: cutReason !== null }),
        },
      ]}
      empty="No thread matches the filter."
      startAt={isStart}
      onselect={select}
    />
  {/snippet}
  {#snippet second()}
    {#if thread}<Stack {thread} />{/if}
  {/snippet}
</Split>

<style>
  .cut {
    margin-inline-end: 4px;
    color: var(--warning);
    font-weight: 600;
  }
</style>
