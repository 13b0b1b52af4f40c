"""Pure: (work, state, events) -> (state, commands)."""
