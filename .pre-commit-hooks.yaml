# These run at stages that pre-commit does not install by default: see docs/hooks.md.
- id: delegit-merge
  name: delegit (merge)
  description: Refuse a merge or squash that brings in damage. With args [--commits], judge ordinary commits too.
  entry: delegit hook run commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: 3.2.0
- id: delegit-fast-forward
  name: delegit (fast-forward)
  description: Report the damage that a fast-forward brought in, with the command that undoes it.
  entry: delegit hook run post-merge
  language: python
  stages: [post-merge]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
- id: delegit-push
  name: delegit (push)
  description: Refuse to push damage.
  entry: delegit hook run pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
