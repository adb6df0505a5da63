"""Try many random kernels, and print the seeds that fail."""

import sys
from collections import Counter

from .check import check
from .generator import generate

LAST_TRIED = "write-after-barrier", "pass-through"
"""Other rules mostly come first, so every fifth kernel gets only these."""

first, count = map(int, sys.argv[1:])
totals = Counter()
for seed in range(first, first + count):
    try:
        outcome = check(generate(seed), rules=None if seed % 5 else LAST_TRIED)
    except Exception as error:
        print(f"seed {seed}: {error!r}", flush=True)
        totals["failed"] += 1
        continue
    totals.update(outcome.rules, changed=bool(outcome.rules), racy=outcome.was_racy, failed=bool(outcome.faults))
    totals["barriers removed"] += generate(seed).count("barrier") - outcome.text.count("barrier")
    if outcome.faults:
        print(f"seed {seed}: {outcome.faults[0]}", flush=True)
print(dict(totals))
sys.exit(bool(totals["failed"]))
