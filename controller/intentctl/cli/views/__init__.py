"""How each kind of data looks on a Screen."""
