<script lang="ts">
  import { plural } from '../../shared/text/format.ts';
  import { SQL_EXAMPLES, type SqlResult } from '../../shared/contract/sql.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer, messageOf } from '../ui/answer.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Spinner from '../ui/Spinner.svelte';
  import SqlRows from './SqlRows.svelte';

  const trace = getTrace();
  const { commands, navigation } = trace;
  const id = $props.id();

  const examples = $derived(SQL_EXAMPLES.filter(({ needs }) => trace.info.value?.[needs]));
  const query = $derived(navigation.sql ?? examples.at(0)?.query ?? '');
  const views = new Answer(() => trace.source.sqlViews());
  let shown = $state.raw<{ query: string; result: SqlResult } | null>(null);
  let failure = $state<string | null>(null);
  let running = $state(0);
  let wasCancelled = $state(false);
  let lastRun = 0;

  async function run(text: string): Promise<void> {
    navigation.sql = text;
    failure = null;
    const turn = ++lastRun;
    running++;
    try {
      const result = await commands.runSql(trace.tab.id, text);
      // No result means that it was cancelled, or that a later query took its place.
      if (turn === lastRun) [shown, wasCancelled] = [result && { query: text, result }, !result];
    } catch (error) {
      if (turn === lastRun) [failure, shown, wasCancelled] = [messageOf(error), null, false];
    }
    running--;
  }

  function press(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void run(query);
  }

  function save(): void {
    if (!shown) return;
    const { rows, isCut, hasShortenedTexts } = shown.result;
    const table = { sql: shown.query, shown: isCut || hasShortenedTexts ? undefined : rows };
    trace.sharing = { table: () => Promise.resolve(table) };
  }
</script>

<div class="toolbar">
  <button class="control primary" title="Ctrl Enter" onclick={() => run(query)}>Run</button>
  {#if running > 0}
    <button
      class="control"
      aria-label="Cancel the SQL query"
      onclick={() => commands.cancelSql(trace.tab.id)}
    >
      Cancel
    </button>
    <Spinner />
  {/if}
  <span class="muted clip" role="status">
    {#if running > 0}Running…{:else if wasCancelled}The query was cancelled.{:else if shown}{shown.result
        .isCut
        ? 'The first '
        : ''}{plural(shown.result.rows.length, 'row')}{/if}
  </span>
  <span class="push"></span>
  {#if shown}<button class="link" onclick={save}>Save as CSV…</button>{/if}
  <button class="control" popovertarget={id}>Views</button>
</div>
<dl {id} class="popup" popover aria-label="SQL views">
  {#each Object.entries(views.value ?? {}) as [view, columns] (view)}
    <dt><code>{view}</code></dt>
    <dd><code>{columns.join(', ')}</code></dd>
  {/each}
</dl>
<div class="query">
  <textarea
    aria-label="Query"
    spellcheck="false"
    bind:value={() => query, (text) => (navigation.sql = text)}
    onkeydown={press}></textarea>
  <p>
    <span class="muted">Examples</span>
    {#each examples as example (example.title)}
      <button class="link" onclick={() => run(example.query)}>{example.title}</button>
    {/each}
  </p>
  {#if failure !== null}<Notice tone="error">{failure}</Notice>{/if}
  {#each shown?.result.notes ?? [] as note (note)}<Notice tone="warning">{note}</Notice>{/each}
</div>
{#if shown}{#key shown}<SqlRows result={shown.result} onsave={save} />{/key}{/if}

<style>
  .query {
    display: grid;
    gap: 8px;
    padding: 12px 14px;
    border-bottom: 1px solid var(--line);
  }
  textarea {
    min-height: 76px;
    max-height: 35vh;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--raised);
    color: inherit;
    font: 12px/19px var(--mono);
    resize: none;
    field-sizing: content;
  }
  p {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 14px;
  }
  dl {
    position-area: bottom span-left;
    max-width: 640px;
    padding: 12px 16px;

    &:not(:popover-open) {
      display: none;
    }
  }
</style>
