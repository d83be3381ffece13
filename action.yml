name: gitflow-hooks check
description: Fail when Claude Code's guard rails are not in force, or when a change weakens them
branding:
  icon: shield
  color: green

inputs:
  base:
    description: What to compare with. By default the base of the pull request or merge queue entry, or the commit before a push.
    default: ""
  working-directory:
    description: The repository to check.
    default: .
  sarif-file:
    description: Where to write the findings as SARIF too.
    default: ""

runs:
  using: composite
  steps:
    # In the action's own folder, so that no Cargo or rustup file of the checked repository has a say.
    - name: Build gitflow-hooks
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/gitflow-hooks"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || (github.event_name == 'push' && github.ref_name == github.event.repository.default_branch && !github.event.created && github.event.before) || '' }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        program="$RUNNER_TEMP/gitflow-hooks/bin/gitflow-hooks"
        branch="${GITHUB_BASE_REF:-$DEFAULT_BRANCH}"
        base="${BASE:-${EVENT_BASE:-origin/$branch}}"

        # A checkout holds one commit by default. If a fetch fails, `check` says what is missing.
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" || true
        fi
        if ! git rev-parse --quiet --verify --end-of-options "$base^{commit}" > /dev/null; then
          case "$base" in
            origin/*) git fetch --quiet --no-tags origin "refs/heads/${base#origin/}:refs/remotes/$base" || true ;;
            *) git fetch --quiet --no-tags origin --end-of-options "$base" || true ;;
          esac
        fi

        if [ -n "$SARIF_FILE" ]; then
          "$program" check --base="$base" --format sarif > "$SARIF_FILE" || [ $? -eq 1 ]
        fi
        "$program" check --base="$base" --format github
