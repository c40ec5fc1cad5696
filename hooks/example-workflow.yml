# Copy to .github/workflows/delegit.yml, and replace OWNER/delegit@REF with the copy of delegit that you use.
name: delegit
on: pull_request

permissions:
  contents: read
  security-events: write # only for the last step
  actions: read # only for the last step, in a private repository

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # each commit is judged against its own message
          persist-credentials: false
      - id: delegit
        uses: OWNER/delegit@REF
        with:
          sarif-file: delegit.sarif
      # Optional, and needs code scanning: the findings are already shown as annotations and in the job summary.
      - if: ${{ !cancelled() && contains(fromJSON('["pass", "fail"]'), steps.delegit.outputs.verdict) }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: delegit.sarif
