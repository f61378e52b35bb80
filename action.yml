name: paredown
description: Groups the failing tests of a JUnit report by cause, for the job summary and an artifact.
inputs:
  junit:
    description: The JUnit XML report, or a glob for several.
    required: true
  max-seconds:
    description: The budget for all the tests together.
    default: "300"
  max-tests:
    description: How many of the largest causes get a numbered result folder.
    default: "5"
  options:
    description: More options, such as `--baseline REF`, split as a shell would.
    default: ""
  working-directory:
    description: Where the tests were run.
    default: .
  artifact-name:
    description: Of the artifact that holds the result folders. In a matrix, the default gets a suffix.
    default: paredown
outputs:
  results:
    description: The folder that holds the result `triage`, and the reduced tests `1`, `2` and so on.
    value: ${{ steps.minimize.outputs.results }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false # the tests keep their own
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home=$(mktemp -d "$RUNNER_TEMP/paredown.XXXXXX")
        "$PYTHON" -m venv "$home"
        python=$home/bin/python
        [ -e "$python" ] || python=$home/Scripts/python
        "$python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "python=$python" >>"$GITHUB_OUTPUT"
    - id: minimize
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env: # never pasted into the script, where they would be code
        PYTHON: ${{ steps.install.outputs.python }}
        JUNIT: ${{ inputs.junit }}
        MAX_SECONDS: ${{ inputs.max-seconds }}
        MAX_TESTS: ${{ inputs.max-tests }}
        OPTIONS: ${{ inputs.options }}
      run: |
        results=$(mktemp -d "$RUNNER_TEMP/results.XXXXXX")
        echo "results=$results" >>"$GITHUB_OUTPUT"
        "$PYTHON" "$GITHUB_ACTION_PATH/action/triage.py" --junit="$JUNIT" --out="$results" \
          --max-seconds="$MAX_SECONDS" --max-tests="$MAX_TESTS" --options="$OPTIONS" >>"$GITHUB_STEP_SUMMARY"
    - uses: actions/upload-artifact@v6
      with:
        name: >- # no two jobs of a run may upload one name
          ${{ inputs.artifact-name == 'paredown' && strategy.job-total > 1
          && format('paredown-{0}-{1}', github.job, strategy.job-index) || inputs.artifact-name }}
        path: ${{ steps.minimize.outputs.results }}
        if-no-files-found: ignore
        include-hidden-files: true
