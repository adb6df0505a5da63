"""Run a command and print what it used: `python launch.py SECONDS COMMAND...`.

Linux counts a parent's peak memory into its child's, so commands start from this small process.
"""

import json
import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    try:
        done = subprocess.run(sys.argv[2:], capture_output=True, timeout=float(sys.argv[1]), check=False)
    except subprocess.TimeoutExpired:
        print("null")
    else:
        wall, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        output, errors = (stream[-2000:].decode(errors="replace") for stream in (done.stdout, done.stderr))
        usage = {"cpu": used.ru_utime + used.ru_stime, "wall": wall, "peak": used.ru_maxrss * 1024, "output": output}
        print(json.dumps({"status": done.returncode, "errors": errors, "usage": usage}))
