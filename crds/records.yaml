# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: records.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: Record
    listKind: RecordList
    singular: record
    plural: records
    shortNames:
    - irec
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
    - name: Holds
      type: string
      jsonPath: .metadata.labels.intentctl\.dev/holds
    - name: First
      type: integer
      jsonPath: .spec.first
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: A sealed piece of an Intent's history, which outlives the Intent, or of its bulky
          state.
        type: object
        required:
        - spec
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What is sealed.
            type: object
            required:
            - intent
            - intentUid
            x-kubernetes-validations:
            - message: a Record cannot be edited
              rule: self == oldSelf
            properties:
              intent:
                description: The Intent's name.
                type: string
              intentUid:
                description: The Intent's uid.
                type: string
              first:
                description: The number of the first entry, counted from 0. For evidence, that of its
                  entry.
                type: integer
              entries:
                description: Ledger entries, one JSON text a line. Each holds the SHA-256 of the line
                  before it.
                type: string
              attestation:
                description: The certificate of the run that ends with the last entry.
                type: object
                required:
                - digest
                - signature
                properties:
                  digest:
                    description: The hash of the Statement.
                    type: string
                  data:
                    description: The Statement, compressed, in base64. A large one is in evidence Records
                      instead.
                    type: string
                  signature:
                    description: The signature of its DSSE envelope.
                    type: object
                    required:
                    - keyid
                    - sig
                    properties:
                      keyid:
                        description: The SHA-256 of the public key in DER. `intentctl keys` prints the
                          keys.
                        type: string
                      sig:
                        description: The signature, in base64.
                        type: string
              signature:
                description: Binds the entries and the certificate to the namespace, the Intent and `first`.
                type: object
                required:
                - keyid
                - sig
                properties:
                  keyid:
                    description: The SHA-256 of the public key in DER. `intentctl keys` prints the keys.
                    type: string
                  sig:
                    description: The signature, in base64.
                    type: string
              data:
                description: A piece of compressed evidence or state, in base64. State goes when the plan
                  stops using it.
                type: string
              digest:
                description: For evidence, the hash of the whole, by which its entry names it.
                type: string
              piece:
                description: For evidence, this piece's place in the whole, counted from 0.
                type: integer
            x-kubernetes-map-type: atomic
