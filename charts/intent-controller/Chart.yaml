apiVersion: v2
name: intent-controller
description: An approval gate and durable engine for changes to Kubernetes clusters
type: application
version: 0.1.0
appVersion: 0.1.0.dev0
kubeVersion: ">=1.30.0-0"
