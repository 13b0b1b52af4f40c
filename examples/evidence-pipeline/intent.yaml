apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: catalogue}
spec:
  source: {utterance: "Keep a ranked catalogue of the site's products. Publish only what is verified."}
  authorization: {serviceAccountName: deployer}
  schedule:
    every: 10m
    initial: {published: []}
    carry:
      published: >-
        ${{ goals.assess.outputs.claims.filter(c, c.state == 'verified')
        .map(c, {'id': c.id, 'value': c.value, 'evidence': c.evidence}) }}
  goals:
    - id: crawl
      outcome: page.crawled
      forEach: {items: "['/']", more: outputs.links, max: 30, maxDepth: 3, tolerate: 3}
      inputs: {path: "${{ item }}"}

    - id: extract
      outcome: page.extracted  # two Capabilities provide it; the cheaper is tried first
      forEach:
        items: >-
          goals.crawl.outputs.results.filter(r, r.outputs.html.contains('<article'))
          .map(r, {'path': r.item, 'html': r.outputs.html})
        key: item.path
        tolerate: 3
      inputs: {path: "${{ item.path }}", html: "${{ item.html }}"}

    - id: recall
      description: What was published and has not been found again is put to the verifier too.
      outcome: value.computed
      inputs:
        claims: >-
          ${{ carried.published.filter(old, !goals.extract.outputs.results.exists(r,
          r.outputs.claims.exists(c, c.id == old.id && c.value == old.value))) }}

    - id: check
      outcome: quotes.checked
      inputs:
        batches: "${{ goals.extract.outputs.results.map(r, r.outputs.claims) + [goals.recall.outputs.claims] }}"

    - id: assess
      outcome: claims.verified
      inputs: {producers: [extract, recall], verifiers: [check]}

    - id: rank
      outcome: products.ranked
      inputs: {facts: "${{ goals.assess.outputs.verified }}"}

    - id: publish
      outcome: objects.applied
      promotes: assess
      inputs:
        objects:
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: catalogue}, data: "${{ goals.assess.outputs.verified }}"}
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: ranking}, data: "${{ goals.rank.outputs }}"}
