"""Usage: press_tab.py LINE... -- SETUP SHELL... Types each line and a Tab into the shell, and prints what it makes."""

import os
import pty
import sys
from pathlib import Path

split = sys.argv.index("--")
lines, setup, shell = sys.argv[1:split], sys.argv[split + 1], sys.argv[split + 2:]
Path("completed").write_text("")
child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell[0], shell, os.environ | {"TERM": "xterm", "PS1": "ready> "})


def enter(keys: str) -> None:
    """Waits for the line editor first, which announces itself by switching bracketed paste on."""
    shown = b""
    while b"\x1b[?2004h" not in shown:
        shown += os.read(terminal, 4096)
    os.write(terminal, keys.encode() + b"\n")


enter(f"set -o emacs; {setup}")
for line in lines:
    # Ctrl-A goes back to the start, to print the line and not run it.
    enter(f"{line}\t\x01echo >> completed ")
enter("exit")
os.waitpid(child, 0)
print(Path("completed").read_text())
