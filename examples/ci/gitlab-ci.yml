# Judges a workspace's reference solvers on four runners, and fails only if something got worse.
#
# 1. Copy this file to .gitlab-ci.yml.
# 2. Set the CI/CD variables OJUDGE_GIT and OJUDGE_COMMIT to ojudge's Git repository and a commit of it.
# 3. Commit a baseline: ojudge test --report json=baseline.json
default:
  # It has Rust, C, C++ and Python. Add your solvers' other toolchains.
  image: rust:1
  before_script:
    - export PATH="$CI_PROJECT_DIR/tools/bin:$PATH"

ojudge:
  stage: build
  script:
    - cargo install --locked --git "$OJUDGE_GIT" --rev "$OJUDGE_COMMIT" --root tools ojudge
  cache:
    key: ojudge
    paths: [tools]
  artifacts:
    paths: [tools/bin/ojudge]

solvers:
  stage: test
  parallel: 4
  script:
    # The report job judges the whole. Here only a wrong call or problem, exit code 2, fails.
    - ojudge test --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "json=shard-$CI_NODE_INDEX.json" || [ $? -ne 2 ]
  artifacts:
    paths: [shard-*.json]

report:
  stage: test
  needs: [ojudge, solvers]
  script:
    - ojudge report shard-*.json --baseline baseline.json --report json=results.json --report junit=junit.xml
  artifacts:
    when: always
    paths: [results.json]
    reports:
      junit: junit.xml
