"""The server for agents: a projection of the client layer, with no rule and no state."""
