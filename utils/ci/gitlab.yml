# SPDX-License-Identifier: GPL-2.0
# For the .gitlab-ci.yml of a repository that has the suite in the directory pmu-selftests.
pmu-selftests:
  image: debian:12
  parallel: 2
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends make gcc libc6-dev xz-utils
      gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
  # Add --kernel IMAGE to test a kernel of your own.
  script:
    - pmu-selftests/run_tests.sh --vm arm64 --require hardware
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --junit results.xml --html results.html
  artifacts:
    when: always
    paths: [results.html]
    reports:
      junit: results.xml
