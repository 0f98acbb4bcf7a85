"""Usage: bounded.py COMMAND... Exits as the command does, or with 99 if it used more than 20 s of CPU or 4 GB."""

import resource
import subprocess
import sys

code = subprocess.run(sys.argv[1:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss // 1024
print(f"used {seconds:.1f} s and {megabytes} MB", file=sys.stderr)
sys.exit(code if seconds <= 20 and megabytes <= 4000 else 99)
