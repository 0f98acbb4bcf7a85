"""Usage: inject_faults.py HIPSHIFT FOLDER port|convert. FOLDER holds fail_write.so."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

TOOL, FOLDER = sys.argv[1], Path(sys.argv[2])
START, TRIAL = FOLDER / "start", FOLDER / "trial"
LIBRARY = str(FOLDER / "fail_write.so")
TO_FOLDER = ["port", "src", "-o", "out", "--lexical", "--only", "src/code"]
# Its one support header stands for all the files that a port adds.
SOURCE = "int top;\n\nint f() { cudaFree(0); return CUDART_VERSION; }\n\nint bottom;\n"


def run(arguments: list[str], folder: Path, **fault: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([TOOL, *arguments], cwd=folder, env=os.environ | fault, capture_output=True, text=True)


def snapshot(folder: Path) -> dict[Path, bytes]:
    """Every file but the state, and the unfinished file that a kill leaves where there is no state to hold it."""
    return {path.relative_to(folder): os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
            for path in folder.rglob("*") if not path.is_dir() and "/.hipshift" not in str(path.relative_to(folder))}


def fresh_trial() -> Path:
    shutil.rmtree(TRIAL, ignore_errors=True)
    shutil.copytree(START, TRIAL, symlinks=True)
    return TRIAL


def check(name: str, arguments: list[str], undo: str = "") -> None:
    """Fails the command at each write in turn. undo is the folder in which it can be taken back."""
    old = snapshot(START)
    assert run(arguments, fresh_trial()).returncode == 0
    new = snapshot(TRIAL)
    assert new != old
    faults = 0
    for how in ("kill", "full", "once"):
        for at in itertools.count(1):
            failed = run(arguments, fresh_trial(), LD_PRELOAD=LIBRARY, FAIL_BY=how, FAIL_AT=str(at))
            if "injected" not in failed.stderr:
                assert at > 1 and failed.returncode == 0, (name, failed)
                break
            faults += 1
            where = f"{name}, {how} at {at}"
            assert how == "kill" or (failed.returncode == 1 and "No space left" in failed.stderr), (where, failed)
            now = snapshot(TRIAL)
            for path in old.keys() | new.keys() | now.keys():
                assert now.get(path) in (old.get(path), new.get(path)), f"{where}: {path} is neither old nor new"
            again = run(arguments, TRIAL)
            assert again.returncode == 0 or "no in-place port to undo" in again.stderr, (where, again)
            assert snapshot(TRIAL) == new, f"{where}: the next run did not finish the job"
            if undo:
                assert run(["undo", undo], TRIAL).returncode == 0 and snapshot(TRIAL) == old, f"{where}: undo"
    print(f"{name}: {faults} faults")


def replace(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text().replace(old, new))


def main() -> None:
    code = START / "src/code"
    code.mkdir(parents=True)
    (code / "a.cu").write_text(SOURCE)
    if sys.argv[3] == "convert":
        check("to a file", ["convert", "src/code/a.cu", "--lexical", "-o", "gen/a.hip", "--depfile", "gen/a.d"])
        check("in place", ["convert", "src/code/a.cu", "--lexical", "--in-place"], undo="src/code")
        check("hipify-perl", ["hipify-perl", "-inplace", "src/code/a.cu"])
        return

    (code / "sub").mkdir()
    (code / "sub/b.cu").write_text(SOURCE)
    (code / "link.cu").symlink_to("a.cu")
    check("first port", TO_FOLDER)

    assert run(TO_FOLDER, START).returncode == 0
    replace(START / "out/code/a.cu", "top", "edited")
    replace(code / "a.cu", "bottom", "upstream")
    (code / "sub/b.cu").rename(code / "c.cu")
    (code / "sub").rmdir()
    check("update", TO_FOLDER)

    in_place = ["port", "src", "--in-place", "--lexical", "--only", "src/code"]
    check("in place", in_place, undo="src")
    assert run(in_place, START).returncode == 0
    replace(code / "a.cu", "upstream", "later")
    check("undo", ["undo", "src"])


if __name__ == "__main__":
    main()
