<script lang="ts">
  import type { Deadlock, Subject } from '../../shared/contract.ts';
  import { plural } from '../../shared/text/format.ts';
  import { arrowPath, BOX, layOutDeadlock, PICTURE_WIDTH } from './deadlock-layout.ts';

  interface Props {
    deadlock: Deadlock;
    /** The thread to mark. */
    current?: number;
    onselect?: (subject: Subject) => void;
  }
  const { deadlock, current, onselect }: Props = $props();

  const id = $props.id();
  const { boxes, arrows, height, leftOut } = $derived(layOutDeadlock(deadlock));
</script>

<svg
  role="group"
  aria-label="Who waits for whom"
  viewBox="0 0 {PICTURE_WIDTH} {height}"
  style:max-width="{PICTURE_WIDTH}px"
>
  <marker {id} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
    <path d="M0 0 8 4 0 8z" fill="context-stroke" />
  </marker>
  {#each arrows as arrow (arrow)}
    <path
      class={['arrow', { needs: arrow.from.role === 'object' }]}
      d={arrowPath(arrow)}
      marker-end="url(#{id})"
    />
  {/each}
  {#each boxes as { role, subject, title, detail, x, y } (`${x} ${y}`)}
    <foreignObject {x} {y} {...BOX}>
      <button
        class={role}
        aria-current={role === 'thread' && subject.kind === 'thread' && subject.thread === current}
        title="{title} · {detail}"
        onclick={() => onselect?.(subject)}
      >
        <strong class="clip">{title}</strong>
        <span class="muted clip">{detail}</span>
      </button>
    </foreignObject>
  {/each}
</svg>
<p class="muted">
  {#if arrows.some(({ from }) => from.role === 'object')}Solid: waits for. Dashed: needs that thread to act.{/if}
  {#if leftOut > 0}Not drawn: {plural(leftOut, 'more thread')}.{/if}
</p>

<style>
  svg {
    margin-block: 4px;
  }
  .arrow {
    fill: none;
    stroke: var(--muted);
    stroke-width: 1.3;
  }
  .needs {
    stroke: var(--error);
    stroke-dasharray: 4 3;
  }
  button {
    display: grid;
    align-content: center;
    width: 100%;
    height: 100%;
    padding: 0 9px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--chrome);
    font-size: 12px;
    line-height: 1.3;
  }
  .thread {
    border-color: var(--error-line);
    background: var(--error-wash);
  }
  button:hover,
  button[aria-current='true'] {
    border-color: var(--accent);
  }
  p {
    font-size: 11px;
  }
</style>
