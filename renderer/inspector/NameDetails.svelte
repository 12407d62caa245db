<!-- A row that stands for no objects of this trace. -->
<script lang="ts">
  import type { Named } from '../../shared/contract.ts';
  import { isDeadArea } from '../../shared/contract/memory.ts';
  import { outsideAreas } from '../../shared/text/memory.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Section from '../ui/Section.svelte';
  import Heading from './Heading.svelte';
  import Reachers from './Reachers.svelte';

  const ALL = 'All roots';
  const SHARED = 'Shared by several roots';
  const MEANINGS = new Map([
    [
      SHARED,
      'Two or more threads, globals or other roots can reach everything under this box, so ending any one of them would free none of it. Select a box under it and choose All retainers to see who shares it, or look under Retainer sets.',
    ],
    [ALL, 'Everything that is alive: all that the threads, globals and the runtime itself can reach.'],
    ['smaller holders', 'Holders that are each too small to list, taken together.'],
  ]);

  interface Props {
    named: Named;
  }
  const { named }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  const otherwise = $derived.by(() => {
    if (navigation.view !== 'growth') return 'Select something under it to see more.';
    if (trace.info.value?.hasHeap) return 'This snapshot has no objects of its own here.';
    return named.category === 'root'
      ? 'Select a call to see more.'
      : 'Only the earlier profile has this call.';
  });
  const hasDead = $derived(outsideAreas(trace.info.value ?? { outside: {} }).some(isDeadArea));
  const meaning = $derived(
    named.name === ALL && hasDead
      ? 'Everything that is alive, and the blocks from malloc that are not freed though nothing alive reaches them.'
      : (MEANINGS.get(named.name) ?? otherwise),
  );
</script>

<Heading title={named.name} fullTitle={named.fullName} facts={[meaning]} />
{#if named.name === SHARED && navigation.view !== 'growth' && trace.has('paths')}
  <Section label="Who reaches its largest parts" maxLines={14}><Reachers of="shared" /></Section>
{/if}
{#if named.location}<SourcePanel location={named.location} lines={22} />{/if}
