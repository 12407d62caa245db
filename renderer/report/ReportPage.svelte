<script lang="ts">
  import { escapeControls } from '../../shared/text/controls.ts';
  import { quietText } from '../../shared/text/findings.ts';
  import { MEMORY_TITLE } from '../../shared/text/memory-parts.ts';
  import { areaText, outsideAreas } from '../../shared/text/memory.ts';
  import type { Report } from '../../shared/exports/report.ts';
  import { threadCountText } from '../../shared/text/threads.ts';
  import DeadlockDrawing from '../findings/DeadlockDrawing.svelte';
  import FindingCard from '../findings/FindingCard.svelte';
  import Prose from '../findings/Prose.svelte';
  import MemoryBar from '../memory/MemoryBar.svelte';
  import Markdown from '../notes/Markdown.svelte';
  import NoteCard from '../notes/NoteCard.svelte';
  import NotExamined from '../overview/NotExamined.svelte';
  import Notice from '../ui/Notice.svelte';
  import Illustrated from './Illustrated.svelte';
  import ReportChart from './ReportChart.svelte';
  import ReportGraph from './ReportGraph.svelte';

  interface Props {
    report: Report;
  }
  const { report }: Props = $props();
  const { info, crashMessage, findings, notes, chart, graphs } = $derived(report);

  const figures = $derived([
    info.threadCount > 0 && threadCountText(info),
    info.heap?.objects && `${outsideAreas(info).length > 0 ? 'heap: ' : ''}${areaText(info, 'heap')}`,
  ]);
  const isCrash = $derived(findings.some(({ finding }) => finding.kind === 'crash'));
</script>

{#snippet whereMemoryIs()}
  {#if info.memory}
    <h2>{MEMORY_TITLE}</h2>
    <section aria-label={MEMORY_TITLE}><MemoryBar {info} memory={info.memory} /></section>
  {/if}
{/snippet}

<main>
  <header>
    <h1>{info.file}</h1>
    <p class="muted">{[...info.facts, ...figures].filter(Boolean).join(' · ')}</p>
  </header>
  {#each info.warnings as { message }, at (at)}<Notice>{message}</Notice>{/each}

  {#if notes.length > 0}
    <h2>Notes</h2>
    {#each notes as { note, placement, path, isDead, excerpt } (note.id)}
      <NoteCard {note} {placement}>
        <Markdown text={note.text} /><Illustrated {path} {isDead} {excerpt} />
      </NoteCard>
    {/each}
  {/if}

  {#if !isCrash}{@render whereMemoryIs()}{/if}

  <h2>Findings</h2>
  <ol>
    {#each findings as { finding, deadlock, path, isDead, excerpt }, at (at)}
      <FindingCard {finding}>
        {#if finding.rule === 'crash' && crashMessage !== null}
          <p>
            <strong>Message:</strong>
            <code class="message">{crashMessage.split('\n').map(escapeControls).join('\n')}</code>
          </p>
        {/if}
        {#if deadlock}<DeadlockDrawing {deadlock} />{/if}
        <Illustrated path={deadlock ? [] : path} {isDead} {excerpt} />
      </FindingCard>
    {/each}
  </ol>
  {#if findings.length === 0}<p><Prose text={report.quietSamples ?? quietText(info)} /></p>{/if}

  {#if isCrash}{@render whereMemoryIs()}{/if}

  <h2>Not examined</h2>
  <NotExamined gaps={info.notExamined} />

  {#if chart}
    <h2>{chart.title}</h2>
    <ReportChart {chart} />
  {/if}
  {#each graphs as graph, at (at)}
    <h2>{[graph.title, ...graph.choices].join(' · ')}</h2>
    {#each graph.changes as text (text)}<p><Prose {text} /></p>{/each}
    {#if graph.colouring === 'change'}<p class="muted">Orange has grown and blue has shrunk.</p>{/if}
    <ReportGraph {graph} />
  {/each}
  <footer class="muted">
    Made with Stillframe. {report.withValues
      ? `${crashMessage === null ? 'Names' : 'Names and the crash’s message'} may hold values from memory.`
      : 'It holds no values from memory.'}
  </footer>
</main>

<style>
  :global(body) {
    display: block;
    height: auto;
    overflow: auto;
  }
  main {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    max-width: 1000px;
    margin: 0 auto;
    padding: 32px 20px;
  }
  .message {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  h1 {
    font-size: 22px;
    overflow-wrap: anywhere;
  }
  h2,
  footer {
    margin-top: 20px;
  }
  h2 {
    font-size: 16px;
  }
</style>
