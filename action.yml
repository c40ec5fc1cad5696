name: delegit
description: Refuse a pull request whose commits lose or alter content that their messages do not account for.
branding:
  icon: shield
  color: green

inputs:
  base:
    description: The revision that the change goes into.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  head:
    description: The revision that holds the change.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  sarif-file:
    description: Also write the findings to this file as SARIF 2.1.0.
    default: ""
  strict:
    description: With true, also refuse commits that are neither verified nor reviewed.
    default: "false"
  reviewer:
    description: A model that reads what the gate could not prove. Give its key as OPENAI_API_KEY in the step's env.
    default: ""
  reviewer-base-url:
    description: That model's OpenAI-compatible endpoint.
    default: ""
  reviewer-agent:
    description: An installed agent as the reviewer, such as claude.
    default: ""
  reviewer-exec:
    description: A command as the reviewer. It runs in an empty folder.
    default: ""

outputs:
  verdict:
    description: pass, fail, or error where the change could not be checked.
    value: ${{ steps.check.outputs.verdict }}
  assurance:
    description: For a pass, verified, reviewed or open.
    value: ${{ steps.check.outputs.assurance }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install delegit
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps Python from importing the pull request's files.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/delegit"
        "$RUNNER_TEMP/delegit/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - id: check
      name: Judge the commits
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        STRICT: ${{ inputs.strict }}
        REVIEWER: ${{ inputs.reviewer }}
        REVIEWER_BASE_URL: ${{ inputs.reviewer-base-url }}
        REVIEWER_AGENT: ${{ inputs.reviewer-agent }}
        REVIEWER_EXEC: ${{ inputs.reviewer-exec }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: PATH="$RUNNER_TEMP/delegit/bin:$PATH" sh "$GITHUB_ACTION_PATH/hooks/github-action"
