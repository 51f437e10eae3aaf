name: Loop progress check
description: Finds C# loops that can repeat without progress, and verifies each finding's certificate.

inputs:
  path:
    description: Folders, .cs, .csproj, .sln or .slnx files, one on each line.
    default: .
  exclude:
    description: Patterns to leave out, written as in .gitignore, one on each line.
  define:
    description: The symbols that are defined for conditional compilation, separated by commas.
  encoding:
    description: The encoding of files with no byte order mark, if it is not UTF-8.
  config:
    description: The project's contracts, if they are not in .owen-progress.json.
  baseline:
    description: A file of known findings, which do not fail the step.
  require-progress:
    description: Patterns of the files in which a skipped loop is a finding, one on each line.
  fail-on-finding:
    description: Whether findings fail the step. A failed run always does.
    default: "true"
  format:
    description: What the log gets. The default annotates the pull request.
    default: github
  out:
    description: The folder for the bundle.
    default: prg-out
  bin:
    description: A folder that holds prg-prove and prg-verify. Without one, they are built and cached.

outputs:
  bundle:
    description: The bundle's folder, if the gate accepted it.
    value: ${{ steps.check.outputs.bundle }}
  sarif-file:
    description: The SARIF file, if the gate accepted the bundle.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.bin == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* schema frontend producer verifier docs/rules -type f -print0 |
          sort -z | xargs -0 cat | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - id: cache
      if: inputs.bin == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/prg
        key: prg-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.digest }}
    - if: inputs.bin == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        for crate in producer verifier; do
          cargo install --locked --force --root "$RUNNER_TEMP/prg" --path "$GITHUB_ACTION_PATH/$crate"
        done
    # Saved now rather than after the job, which a finding may fail.
    - if: inputs.bin == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/prg
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # Inputs go through the environment, so that none is ever read as shell code.
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action"
      env:
        PRG_BIN: ${{ inputs.bin }}
        PRG_PATH: ${{ inputs.path }}
        PRG_EXCLUDE: ${{ inputs.exclude }}
        PRG_DEFINE: ${{ inputs.define }}
        PRG_ENCODING: ${{ inputs.encoding }}
        PRG_CONFIG: ${{ inputs.config }}
        PRG_BASELINE: ${{ inputs.baseline }}
        PRG_REQUIRE_PROGRESS: ${{ inputs.require-progress }}
        PRG_FAIL_ON_FINDING: ${{ inputs.fail-on-finding }}
        PRG_FORMAT: ${{ inputs.format }}
        PRG_OUT: ${{ inputs.out }}
