"""`intentctl ui`: pages for people, on loopback, with the caller's own rights."""
