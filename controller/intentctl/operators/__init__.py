"""The controller process: kopf handlers, and the caches that they fill."""
