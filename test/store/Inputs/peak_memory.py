"""Usage: peak_memory.py MEGABYTES COMMAND... Fails if the command does, or if it ever holds more memory than that."""

import resource
import subprocess
import sys

subprocess.run(sys.argv[2:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
assert peak <= int(sys.argv[1]), f"it held {peak} MB"
