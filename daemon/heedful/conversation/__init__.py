"""The pure core: `step(state, event) -> (state, actions)`, with no clock, thread, model or I/O."""
