"""The operations workbook: a projection of the cluster, and commands read back from it."""
