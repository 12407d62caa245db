<script lang="ts">
  interface Props {
    title: string;
    fullTitle?: string;
    /** Those that are not known are left out. */
    facts: (string | null | false)[];
  }
  const { title, fullTitle, facts }: Props = $props();
</script>

<header>
  <h2 class="clip" title={fullTitle ?? title}>{title}</h2>
  <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
</header>

<style>
  header {
    padding: 11px 14px;
  }
  h2 {
    /* Room for the history buttons. */
    margin-inline-end: 48px;
    font-size: 15px;
    font-weight: 650;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
