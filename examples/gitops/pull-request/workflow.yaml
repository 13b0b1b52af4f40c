# For .github/workflows/, with review.sh in ci/. The runner needs intentctl and gh, and a kubeconfig
# for an account that can only read: a pull request can change what runs here.
name: Review Intents
on:
  pull_request:
    paths: ["intents/**"]
permissions:
  contents: read
  pull-requests: write
jobs:
  review:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 2, persist-credentials: false}
      - name: Lint and plan the changed Intents
        shell: bash
        run: |
          git diff -z --name-only --diff-filter=d HEAD^ -- \
            'intents/*.yaml' 'intents/*.yml' 'intents/*.json' |
            xargs -0 -r ci/review.sh "$RUNNER_TEMP/plans"
      - name: Post the plans
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          for plan in "$RUNNER_TEMP"/plans/*.md; do
            if [ -s "$plan" ]; then gh pr comment "$NUMBER" --body-file "$plan"; fi
          done
