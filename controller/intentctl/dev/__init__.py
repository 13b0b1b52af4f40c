"""The local stack: a real control plane on loopback, with no Docker."""
