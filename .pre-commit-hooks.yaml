- id: gitflow-hooks-check
  name: gitflow-hooks check
  description: Fail when Claude Code's guard rails are not in force, or were weakened
  entry: gitflow-hooks check
  language: rust
  pass_filenames: false
  # Deleting a policy or settings file weakens too, and pre-commit lists no deleted files.
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: gitflow-hooks-commit
  name: gitflow-hooks commit --check
  description: Refuse a commit on a protected, detached or badly named branch
  entry: gitflow-hooks commit --check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
