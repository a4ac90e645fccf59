# SPDX-License-Identifier: GPL-2.0
metadata:
  format: Lava-Test Test Definition 1.0
  name: pmu-selftests
  description: Regression tests of perf_event and the PMU, one LAVA test case for each case.
  scope:
    - functional

params:
  # The installed runner or that of a bundle; ./run_tests.sh builds on the board.
  RUNNER: pmu-selftests
  SHARD: 1/1
  # Options and patterns. A lab board may be reconfigured, and has a PMU.
  ARGS: --intrusive --require hardware

run:
  steps:
    - set -f
    - sh utils/ci/lava.sh "$RUNNER" --shard "$SHARD" $ARGS
