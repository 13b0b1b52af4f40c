"""Pure: judging actions, digests, counting votes, and the ledger."""
