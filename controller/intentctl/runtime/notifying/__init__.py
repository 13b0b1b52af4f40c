"""Tells people and machines that a decision waits or a run has ended."""
