# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: approvals.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: Approval
    listKind: ApprovalList
    singular: approval
    plural: approvals
    shortNames:
    - appr
    categories:
    - intentctl
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Intent
      type: string
      jsonPath: .spec.intent
    - name: Decision
      type: string
      jsonPath: .spec.decision
    - name: Verdict
      type: string
      jsonPath: .spec.verdict
    - name: Approver
      type: string
      jsonPath: .spec.approver.username
    - name: Signed
      type: string
      jsonPath: .spec.signedAt
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: One person's vote on one exact change.
        type: object
        required:
        - spec
        x-kubernetes-preserve-unknown-fields: true
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The vote. It cannot be edited.
            type: object
            required:
            - intent
            - decision
            - digest
            - verdict
            x-kubernetes-validations:
            - message: an Approval cannot be edited; delete it and vote again
              rule: self == oldSelf
            - message: signature and signedAt go together
              rule: has(self.signature) == has(self.signedAt)
            - message: a signed Approval has no approver, and an unsigned one has no deliverer
              rule: 'has(self.signature) ? !has(self.approver) : !has(self.deliverer)'
            x-kubernetes-preserve-unknown-fields: true
            properties:
              intent:
                description: The Intent, in the same namespace.
                type: string
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                maxLength: 253
              decision:
                description: The `id` from the Intent's status.pendingDecisions.
                type: string
                minLength: 1
                maxLength: 320
              digest:
                description: The `digest` from the Intent's status.pendingDecisions.
                type: string
                pattern: ^sha256:[0-9a-f]{64}$
                maxLength: 71
              verdict:
                description: One owner's Reject fails the run.
                type: string
                enum:
                - Approve
                - Reject
              option:
                description: The choice, where the decision has options.
                type: string
                pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                maxLength: 63
              answers:
                description: The values by id, where the decision asks for answers.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              comment:
                description: Kept in the ledger; a rejection's comment is also shown in the Intent's status.
                type: string
                maxLength: 4096
              approver:
                description: Who votes. Filled in by the API server or by `intentctl approve`.
                type: object
                required:
                - username
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  username:
                    description: The caller's username.
                    type: string
                    maxLength: 512
                  groups:
                    description: Groups that the caller is in.
                    type: array
                    maxItems: 1000
                    items:
                      type: string
                      maxLength: 512
              signedAt:
                description: When it was signed, in UTC. The decision's `validFor` runs from then.
                type: string
                pattern: ^[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z$
                maxLength: 20
              signature:
                description: From `intentctl approve --sign`, or `ssh-keygen -Y sign`. The vote is that
                  of the person for whom an IntentPolicy lists the key, whoever creates the Approval.
                type: string
                minLength: 1
                maxLength: 4096
              deliverer:
                description: Who created a signed Approval. The API server checks it, and fills it in
                  where it can.
                type: string
                maxLength: 512
