name: check the sampler
on: [push, pull_request]

jobs:
  sampler:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - name: Install bayescheck from the package kept in tools/
        run: |
          apt-get update
          apt-get install --yes ./tools/bayescheck_*.deb python3-numpy python3-coverage
      - run: >
          bayescheck check sampler --junit out/junit.xml --report out
          -- python3 -m coverage run sampler.py
      - if: always()
        run: python3 -m coverage xml -o out/cobertura.xml
      - if: always()
        uses: actions/upload-artifact@v7
        with: {name: bayescheck, path: out}
