"""What every projection shares: reading and submitting as the caller."""
