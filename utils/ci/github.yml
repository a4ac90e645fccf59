# SPDX-License-Identifier: GPL-2.0
# For .github/workflows/ of a repository that has the suite in the directory pmu-selftests.
name: pmu-selftests
on: [push, pull_request]

jobs:
  guest:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git make gcc libc6-dev \
            xz-utils gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
      - uses: actions/checkout@v4
        with:
          submodules: true
      # Add --kernel IMAGE to test a kernel of your own.
      - name: Run the suite
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          pmu-selftests/run_tests.sh --vm arm64 --require hardware --shard "$SHARD" \
            --junit results.xml --html results.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: pmu-selftests-${{ matrix.shard }}
          path: results.*
