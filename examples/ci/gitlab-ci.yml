# Fails a merge request that makes a solver worse. Four runners share the solvers that it affects.
#
# 1. Copy this file to .gitlab-ci.yml.
# 2. Set the CI/CD variables OJUDGE_GIT and OJUDGE_COMMIT to ojudge's Git repository and a commit of it.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

default:
  # It has Git, Rust, C, C++ and Python. Add your solvers' other toolchains.
  image: rust:1
  before_script:
    - export PATH="$CI_PROJECT_DIR/.tools/bin:$PATH"

ojudge:
  stage: build
  script:
    - cargo install --locked --git "$OJUDGE_GIT" --rev "$OJUDGE_COMMIT" --root .tools ojudge
  cache:
    key: ojudge
    paths: [.tools]
  artifacts:
    paths: [.tools/bin/ojudge]

solvers:
  stage: test
  parallel: 4
  variables:
    GIT_DEPTH: "0"
    OJUDGE_CACHE_DIR: $CI_PROJECT_DIR/.ojudge-cache
  cache:
    key: solvers-$CI_NODE_INDEX
    paths: [.ojudge-cache]
    when: always
  script:
    # The report job judges the whole. Here only a wrong call or problem, exit code 2, fails.
    - ojudge test --against "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD^}" --max-slowdown 1.25x --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "json=shard-$CI_NODE_INDEX.json" || [ $? -ne 2 ]
  artifacts:
    paths: [shard-*.json]

report:
  stage: test
  needs: [ojudge, solvers]
  script:
    - ojudge report shard-*.json --report json=results.json --report junit=junit.xml
  artifacts:
    when: always
    paths: [results.json]
    reports:
      junit: junit.xml
