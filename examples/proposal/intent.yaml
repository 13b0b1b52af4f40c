# The owner says what must come of the work and what is off limits, and leaves the how open.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: refresh-site, namespace: shop}
spec:
  source: {utterance: "Freshen up the site. I want to see it before any customer does."}
  authorization: {serviceAccountName: deployer}
  goals:
    - id: candidate
      description: Version 2.0 of the site is on preview, with notes for its reviewer.
      success:
        - objects.exists(o, o.metadata.name == 'site' && o.data.version == '2.0')
        - objects.exists(o, o.metadata.name == 'site-review' && has(o.data.rollback))
  nonGoals:
    - id: no-release
      description: Production is not touched
      match: action.namespace == 'shop'
    - {id: keep-data, description: Nothing is deleted, match: "action.verb == 'delete'"}
  constraints:
    - {id: preview-only, rule: "action.namespace == 'shop-preview'", source: UserExplicit}
    - {id: way-back, rule: action.reversible, source: OrganizationPolicy}
    - id: same-stack
      description: Use the kinds of object that the site has now
      rule: action.kind in ['ConfigMap', 'Service', 'Deployment']
      strength: Soft
  risk: {ceiling: Medium}
  affectedSubjects:
    - {id: visitors, description: They see nothing new until a release}
  openQuestions:
    - {id: schema, question: "May the database schema change?", type: boolean, assume: "false"}
  reservedDecisions:
    - id: go-live
      question: Should this version be released?
      consequences: The choice is recorded. The release itself is another Intent.
      owners: {groups: [release-managers]}
      options: [{id: release}, {id: rework}]
      evidence:
        - id: notes
          value: goals.candidate.outputs.objects.filter(o, o.metadata.name == 'site-review')[0].data
  lifecycle: Once
