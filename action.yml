name: ojudge
description: Installs ojudge, restores its cache, and runs it.

inputs:
  args:
    description: The arguments, as you would type them in Bash.
    default: test --reuse --report markdown="$GITHUB_STEP_SUMMARY"
  working-directory:
    description: The folder to run it in.
    default: .
  archives:
    description: >
      The address of a release's archives, for a mirror. By default a version's tag takes its own
      release on Linux, and anything else is built once from the action's source.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      env:
        ARCHIVES: ${{ inputs.archives }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        if [[ -z $ARCHIVES && $RUNNER_OS == Linux && $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
          ARCHIVES=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF
        fi
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* build.rs src problems cases -type f -exec cksum {} + | sort | git hash-object --stdin)
        {
          echo "archives=$ARCHIVES"
          echo "digest=$digest"
        } >>"$GITHUB_OUTPUT"

    - id: binary
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/ojudge-bin
        key: ojudge-bin-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - shell: bash
      env:
        ARCHIVES: ${{ steps.source.outputs.archives }}
      run: |
        bin=$RUNNER_TEMP/ojudge-bin
        [[ -x $bin/ojudge ]] || "$GITHUB_ACTION_PATH/scripts/install" "$bin" "$ARCHIVES"
        echo "$bin" >>"$GITHUB_PATH"

    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/ojudge-bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/ojudge-cache
        key: ojudge-cache-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ojudge-cache-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-

    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        OJUDGE_ARGS: ${{ inputs.args }}
        OJUDGE_CACHE_DIR: ${{ runner.temp }}/ojudge-cache
      run: eval "ojudge $OJUDGE_ARGS"

    # What passed is worth keeping even if something else failed.
    - if: ${{ !cancelled() && steps.cache.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/ojudge-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
