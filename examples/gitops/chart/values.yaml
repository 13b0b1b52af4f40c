text: Free shipping
serviceAccountName: deployer
approvers: [release-managers]
# Only where the cluster has no mutating admission policies: your username, as
# `kubectl auth whoami` prints it.
authors: ""
