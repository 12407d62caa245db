<script lang="ts"></script>

<span class="badge" title="This reference keeps nothing alive">weak</span>

<style>
  span {
    margin-inline: 4px 8px;
  }
</style>
