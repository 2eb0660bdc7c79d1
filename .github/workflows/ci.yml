name: ci
on: [push, pull_request]

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: .ci/run
      - run: ./run package
      - uses: actions/upload-artifact@v7
        with: {name: package, path: build/package}
      - if: always()
        uses: actions/upload-artifact@v7
        with: {name: coverage, path: build/coverage/report}

  shard:
    needs: gate
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix: {index: [0, 1, 2, 3]}
    env:
      GTEST_TOTAL_SHARDS: 4
      GTEST_SHARD_INDEX: ${{ matrix.index }}
    steps:
      - uses: actions/download-artifact@v8
        with: {name: package}
      - run: apt-get update && apt-get install --yes ./bayescheck_*.deb
      - run: >
          bayescheck verify --effort thorough --seed "$GITHUB_RUN_ID" --json
          > "shard-$GTEST_SHARD_INDEX.json"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.index }}
          path: shard-*.json

  report:
    needs: [gate, shard]
    if: always() && needs.gate.result == 'success'
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v8
        with: {pattern: '{package,shard-*}', merge-multiple: true}
      - run: apt-get update && apt-get install --yes ./bayescheck_*.deb
      - run: bayescheck merge shard-*.json --report out --junit out/junit.xml
      - if: always()
        uses: actions/upload-artifact@v7
        with: {name: report, path: out}
