<script lang="ts">
  import type { LoadedModule } from '../../shared/contract.ts';
  import { contentsText, STATUS_TEXTS } from '../../shared/text/modules.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import NativeWarnings from '../trace/NativeWarnings.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import SearchBox from '../ui/SearchBox.svelte';
  import Located from './Located.svelte';

  const trace = getTrace();
  const { navigation, commands } = trace;

  let text = $state('');
  const rows = $derived.by(() => {
    const wanted = text.trim().toLowerCase();
    const modules = trace.modules.value ?? [];
    return RowTree.of(
      modules.filter(({ path, buildId }) => `${path} ${buildId ?? ''}`.toLowerCase().includes(wanted)),
    );
  });

  function select(module: LoadedModule): void {
    navigation.module = module.path;
    trace.select('modules', { subject: null, module });
  }
</script>

{#snippet name(module: LoadedModule)}
  <span class="clip" title={module.path}>
    {module.name}
    <span class="muted">{module.isExecutable ? '· executable' : module.inStacks ? '· in stacks' : ''}</span>
  </span>
{/snippet}
{#snippet status(module: LoadedModule)}
  <span
    class={{ badge: module.status === 'missing' || module.status === 'other-build' }}
    title={module.problem}
  >
    {STATUS_TEXTS[module.status]}
  </span>
{/snippet}
{#snippet buildId(module: LoadedModule)}<code class="muted clip" title={module.buildId}>
    {module.buildId}
  </code>{/snippet}

<div class="toolbar">
  <button class="control" onclick={() => commands.locate(trace.tab.id, 'locate-libraries')}>
    Add debug folder…
  </button>
  <button
    class="control"
    title="A copy of the dumped machine’s files, each under the path it had there"
    onclick={() => commands.locate(trace.tab.id, 'locate-sysroot')}
  >
    Set sysroot…
  </button>
  <span class="push"></span>
  <SearchBox label="Filter by path or build ID" bind:value={text} />
</div>
<Located tab={trace.tab} forget={commands.forgetLocated} />
<Table
  label="Loaded modules"
  {rows}
  columns={[
    { title: 'Module', width: 'minmax(110px, 2.2fr)', cell: name, saved: ({ name }) => ({ name }) },
    { title: 'File', width: '92px', cell: status, saved: ({ status }) => ({ status: STATUS_TEXTS[status] }) },
    {
      title: 'Gives',
      width: 'minmax(90px, 2.4fr)',
      cell: { text: contentsText },
      saved: (module) => ({ gives: contentsText(module) }),
    },
    {
      title: 'Build ID',
      width: 'minmax(70px, 1.2fr)',
      cell: buildId,
      saved: ({ buildId }) => ({ build_id: buildId }),
    },
  ]}
  empty="No module matches the filter."
  startAt={({ path }) => path === navigation.module}
  onselect={select}
/>
<NativeWarnings />
