# Judges a repository's solvers, and runs again only what a commit affected.
#
# 1. Copy this file to .github/workflows/solvers.yml.
# 2. In place of OWNER and VERSION, name the repository of ojudge that you use, and a tag or a commit of it.
name: Solvers

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  solvers:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/ojudge@VERSION
