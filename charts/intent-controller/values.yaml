image:
  # No image is published: build the Dockerfile, push it, and name it here.
  repository: intent-controller
  # Empty means the chart's appVersion.
  tag: ""
  # sha256:..., used in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Of each shard. One leads, and the rest stand by.
replicas: 2

# Serve only these namespaces, and hold no right to impersonate in any other. They must exist.
# Empty means all.
namespaces: []

# One more Deployment for each name. It serves the Namespaces labelled intentctl.dev/shard=<name>.
shards: []

# The API server's shares for creating Intents, so that a flood of them leaves it free for the rest.
# One is three at a time with its default limits. 0 leaves them to the cluster's own priorities.
createShares: 1

defaultPolicy:
  # Service accounts whose Intents are treated like a person's. Every write of an Intent that any
  # other service account has authored waits for an approval, unless its target's namespace is
  # labelled intentctl.dev/unattended=true.
  trustedServiceAccounts:
    - {namespace: argocd, name: argocd-application-controller}
    - {namespace: flux-system, name: kustomize-controller}
    - {namespace: flux-system, name: helm-controller}

notifications:
  # A Secret in the release's namespace, with the key notify.yaml.
  secretName: ""

# Where large outputs of capabilities go: s3://BUCKET/PREFIX, or file:///PATH on a shared volume.
objectStore: ""

# The limit leaves room for two CEL workers, each of which may grow by 256 MiB.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1536Mi}

extraEnv: []
envFrom: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
serviceAccount:
  annotations: {}

networkPolicy:
  enabled: false
  # Who may reach /metrics. Empty means nobody.
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  # DNS, HTTPS and the API server. Add what your Capabilities and notifications need.
  egress:
    - ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
        - {protocol: TCP, port: 443}
        - {protocol: TCP, port: 6443}

# These two need the Prometheus Operator. Give them the labels that your Prometheus selects.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}
