# Copy to .github/workflows/, and set the repository variable COPYELIM_SOURCE to what pip should install:
# a wheel, or git+URL@TAG.
name: Buffer copies

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  copyelim:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install copyelim
        env:
          SOURCE: ${{ vars.COPYELIM_SOURCE }}
        run: python -m pip install "$SOURCE"

      # Have your compiler write its bufferized IR to ir/ here, unless that is checked in.

      - name: Fail on new copies
        run: copyelim analyze ir --baseline copyelim-baseline.json --format github

      # Optional: list every redundant copy under code scanning.
      - name: Write SARIF
        if: ${{ !cancelled() && github.event_name == 'push' }}
        run: copyelim analyze ir --no-baseline --exit-zero --format sarif -o copyelim.sarif
      - name: Upload SARIF
        if: ${{ !cancelled() && hashFiles('copyelim.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: copyelim.sarif
          category: copyelim
