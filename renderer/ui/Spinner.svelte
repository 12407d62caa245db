<script lang="ts"></script>

<span aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 11px;
    height: 11px;
    border: 1.5px solid var(--bar);
    border-top-color: transparent;
    border-radius: 50%;
    animation: turn 1s steps(8) infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
