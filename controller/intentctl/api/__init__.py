"""The resources: the one source of the CRDs and of validation."""
