"""Intent Controller: an approval gate and durable engine for changes to Kubernetes."""
