"""One small file for each way of reaching a capability, behind `protocol.Connector`."""
