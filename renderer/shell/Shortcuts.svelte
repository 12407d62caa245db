<script lang="ts">
  import { ACTION_IDS, ACTIONS, MENUS } from '../../shared/desktop/actions.ts';
  import { GRAPH_KEYS } from '../flame/gestures.ts';
  import { ACTIONS as TRANSFORMS } from '../profile/transforming.ts';
  import { SOURCE_KEYS } from '../source/keys.ts';
  import { TABLE_KEYS } from '../table/row-menu.ts';
  import { TIME_KEYS } from '../timeline/keys.ts';
  import { type KeyUse, keysOf, spelled } from '../ui/keys.ts';

  interface Props {
    onclose: () => void;
  }
  const { onclose }: Props = $props();

  const GROUPS: [title: string, uses: KeyUse[]][] = [
    ...MENUS.map((menu): [string, KeyUse[]] => [
      menu,
      ACTION_IDS.filter((id) => ACTIONS[id].menu === menu && ACTIONS[id].keys).map((id) => [
        keysOf(id),
        ACTIONS[id].title.replace('…', ''),
      ]),
    ]),
    ['In a table', TABLE_KEYS],
    ['In a flame graph', GRAPH_KEYS],
    ['In source', SOURCE_KEYS],
    ['On the time axis', TIME_KEYS],
    [
      'In a profile',
      [...TRANSFORMS.map(({ key, title }): KeyUse => [key.toUpperCase(), title]), ['U', 'Undo the last']],
    ],
  ];
</script>

<header>
  <h2>Keyboard shortcuts</h2>
  <button class="control push" onclick={onclose}>Close</button>
</header>
<div class="groups">
  {#each GROUPS as [title, uses] (title)}
    <div class="group">
      <h3 class="caption">{title}</h3>
      <dl>
        {#each uses as [keys, does] (keys)}
          <dt>{does}</dt>
          <dd><kbd>{keys.startsWith('CmdOrCtrl') ? spelled(keys) : keys}</kbd></dd>
        {/each}
      </dl>
    </div>
  {/each}
</div>

<style>
  header {
    display: flex;
    align-items: center;
  }
  .groups {
    columns: 220px;
    gap: 24px;
    font-size: 12px;
  }
  .group {
    padding-top: 12px;
    break-inside: avoid;
  }
  dl {
    grid-template-columns: 1fr auto;
    gap: 3px 8px;
    margin-top: 4px;
  }
  dt {
    color: var(--text);
  }
  dd {
    text-align: end;
  }
</style>
