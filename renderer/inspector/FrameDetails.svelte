<script lang="ts">
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { APPROXIMATE_HINT, shortName } from '../ui/names.ts';
  import Heading from './Heading.svelte';

  interface Props {
    frame: number;
  }
  const { frame }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.frame(frame));
</script>

<Answered {answer}>
  {#snippet children(found)}
    <Heading
      title={shortName(found)}
      fullTitle={found.fullName}
      facts={[found.module, found.type, found.address, found.approximate && APPROXIMATE_HINT]}
    />
    <SourcePanel location={found.location} lines={22} />
  {/snippet}
</Answered>
