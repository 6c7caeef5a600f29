# Fails a pull request that makes a solver worse, and runs only the solvers that it affects.
#
# 1. Copy this file to .github/workflows/solvers.yml.
# 2. In place of OWNER and VERSION, name the repository of ojudge that you use, and a tag or a commit of it.
name: Solvers

on:
  pull_request:
  # Pull requests start from the cache that the runs on this branch leave.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  solvers:
    runs-on: ubuntu-latest
    steps:
      # A pull request is checked out as a merge, so HEAD^ is the branch that it goes into.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: OWNER/ojudge@VERSION
        with:
          args: test --against HEAD^ --max-slowdown 1.25x --report markdown="$GITHUB_STEP_SUMMARY"
