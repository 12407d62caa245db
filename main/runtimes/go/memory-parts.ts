/** The names of the parts of a process's memory that Go's runtime has. */
export const GO_PARTS = {
  live: 'Live Go objects',
  garbage: 'Go garbage not yet collected',
  slots: 'Free slots in Go’s spans',
  idle: 'Free spans that Go keeps',
  released: 'Free spans that Go has released',
  free: 'Free spans that Go keeps or has released',
  stacks: 'Goroutine stacks',
};
