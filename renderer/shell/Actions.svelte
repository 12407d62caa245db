<!-- Runs actions, whether they come from a key, the menu bar or the palette, and holds the dialogs that they open. -->
<script lang="ts">
  import { tick } from 'svelte';
  import {
    ACTION_IDS,
    type ActionId,
    ACTIONS,
    isMainAction,
    isTypingKey,
  } from '../../shared/desktop/actions.ts';
  import Dialog from '../ui/Dialog.svelte';
  import { isPressOf } from '../ui/keys.ts';
  import type { Desktop } from './desktop.svelte.ts';
  import { handlersOf } from './handlers.ts';
  import Palette from './Palette.svelte';
  import SettingsForm from './SettingsForm.svelte';
  import Shortcuts from './Shortcuts.svelte';

  interface Props {
    desktop: Desktop;
  }
  const { desktop }: Props = $props();

  const handlers = $derived(handlersOf(desktop));
  const enabled = $derived([...handlers.keys()].join());
  const close = (): void => void (desktop.dialog = null);
  /** A dialog reports its closing a little late, and another may have been opened by then. */
  const closing = (dialog: typeof desktop.dialog) => (): void => {
    if (desktop.dialog === dialog) close();
  };

  $effect(() => void desktop.commands.enableActions(enabled.split(',') as ActionId[]));
  $effect(() => void (desktop.onaction = run));

  function run(id: ActionId): void {
    if (!document.querySelector('dialog:modal')) handlers.get(id)?.();
  }

  function press(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.isComposing) return;
    const isTyping = (event.target as Element).closest('input, textarea, select, dialog') !== null;
    const id = ACTION_IDS.find((other) => {
      const { keys } = ACTIONS[other];
      return keys !== undefined && isPressOf(keys, event) && !(isTyping && isTypingKey(keys));
    });
    // The menu bar hears the keys of the main process's own actions.
    if (id === undefined || isMainAction(id)) return;
    event.preventDefault();
    run(id);
  }

  /** First the focus goes back to where it was, since some actions start from there. */
  async function runAfterClosing(action: () => unknown): Promise<void> {
    close();
    await tick();
    action();
  }
</script>

<svelte:window onkeydown={press} />
<Dialog label="Command palette" bind:open={() => desktop.dialog === 'palette', closing('palette')}>
  <Palette {desktop} {handlers} onchoose={runAfterClosing} />
</Dialog>
<Dialog
  label="Keyboard shortcuts"
  width={1080}
  bind:open={() => desktop.dialog === 'shortcuts', closing('shortcuts')}
>
  <Shortcuts onclose={close} />
</Dialog>
<Dialog label="Settings" width={660} bind:open={() => desktop.dialog === 'settings', closing('settings')}>
  <SettingsForm {desktop} onclose={close} />
</Dialog>
