<script lang="ts">
  import SourcePanel from '../source/SourcePanel.svelte';
  import { methodText } from '../threads/frame-text.ts';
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
      facts={[
        found.module,
        found.type,
        found.address,
        found.inlined && 'inlined',
        found.approximate && APPROXIMATE_HINT,
      ]}
    />
    {#if found.kind === 'native'}
      {#if found.fullName !== found.name}<p class="aside"><code>{found.fullName}</code></p>{/if}
      <p class="aside muted">This frame was found {methodText(found)}.</p>
    {/if}
    {#each found.details ?? [] as detail, at (at)}<p class="aside"><code>{detail}</code></p>{/each}
    <SourcePanel location={found.location} native={found.kind === 'native'} lines={22} />
  {/snippet}
</Answered>
