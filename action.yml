name: irlens
description: Check LLVM IR, with annotations on the lines at fault and a SARIF report.
branding:
  icon: search
  color: blue

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  flags:
    description: Flags for `irlens check`, separated by white space, such as `--fail-on warning`.
    default: ""
  sarif-file:
    description: Where to write a SARIF report as well. None is written by default.
    default: ""
  compare-old:
    description: A file or folder with an earlier build's IR. What has changed in `compare-new` goes into the job's summary.
    default: ""
  compare-new:
    description: The file or folder with this build's IR.
    default: .
  compare-flags:
    description: Flags for `irlens compare`, separated by white space, such as `--max-growth spills=0`.
    default: ""

runs:
  using: composite
  steps:
    - name: Install LLVM 22, unless irlens is on PATH
      id: build
      shell: bash
      run: |
        command -v irlens && exit
        cd "$GITHUB_ACTION_PATH"
        scripts/setup build
        sources=$(find Cargo.* syntax analysis llvm server -type f -print0 | sort -z | xargs -0 sha256sum)
        key=$(echo "$sources" "$(llvm-config-22 --version)" "$(uname -m)" | cat - /etc/os-release | sha256sum)
        echo "key=irlens-${key%% *}" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/irlens/bin" >>"$GITHUB_PATH"

    - name: Restore irlens
      id: restore
      if: steps.build.outputs.key
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ runner.temp }}/irlens

    - name: Build irlens
      if: steps.build.outputs.key && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/server" --root "$RUNNER_TEMP/irlens"

    # Saved now, as a cache is not saved at the end of a job that fails.
    - name: Save irlens
      if: steps.build.outputs.key && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ runner.temp }}/irlens

    - name: Check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_COMPARE_OLD: ${{ inputs.compare-old }}
        INPUT_COMPARE_NEW: ${{ inputs.compare-new }}
        INPUT_COMPARE_FLAGS: ${{ inputs.compare-flags }}
