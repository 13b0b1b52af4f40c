# Three diagnoses, one remedy for each of two causes, and a report that keeps the dissent.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: checkout-errors, namespace: shop}
spec:
  source: {utterance: "Checkout is failing. Find out why, and mend that and nothing else."}
  authorization: {serviceAccountName: deployer}
  lifecycle: Once
  goals:
    - id: diagnose
      outcome: incident.diagnosed
      proposers:
        capabilities: [log-reader, alert-reader, change-reader]
        compare: cause
        quorum: 2
        reviewers: {groups: [release-managers]}
      inputs:  # each is sent only the input that it takes
        logs:
          - "checkout: no database connection after 5s"
          - "checkout: query cancelled"
        alerts:
          - The database's connection pool is full
        changes:
          - {what: checkout 2.0, minutes_before: 4}
          - {what: search 1.7, minutes_before: 300}
    - id: roll-back
      when: goals.diagnose.outputs.value == 'release'
      outcome: objects.patched
      inputs:
        objects:
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: checkout}, data: {version: "1.9"}}
    - id: fail-over
      when: goals.diagnose.outputs.value == 'database'
      outcome: database.failed-over
      inputs: {standby: db-2}
    - id: report
      dependsOn: [roll-back, fail-over]
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: checkout-errors}
            data:
              verdict: ${{ goals.diagnose.outputs.verdict }}
              cause: "${{ goals.diagnose.outputs.value == null ? 'unknown' : goals.diagnose.outputs.value }}"
              decidedBy: ${{ goals.diagnose.outputs.decidedBy.join(', ') }}
              dissent: >-
                ${{ goals.diagnose.outputs.answers
                .filter(a, a.outputs.cause != null && a.outputs.cause != goals.diagnose.outputs.value)
                .map(a, a.by.capability + ' says ' + a.outputs.cause + ': ' + a.outputs.because)
                .join('\n') }}
