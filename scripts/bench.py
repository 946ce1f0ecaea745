"""Races offcut against C-Vise and C-Reduce on the examples, and checks each result again."""

import argparse
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OFFCUT = str(ROOT / "offcut")
PEERS = ("cvise", "creduce")
REDUCERS = ("offcut", "offcut-script", *PEERS)
# Only on request: from the source with its includes, and on Slurm's workers.
VARIANTS = ("offcut-source", "offcut-slurm")


@dataclass(frozen=True)
class Case:
    folder: Path
    facts: dict

    @property
    def file(self) -> str:
        return "input" + Path(self.facts["source"]).suffix

    @property
    def command(self) -> list[str]:
        return [*shlex.split(self.facts["compile"]), self.file]

    @property
    def source_command(self) -> list[str]:
        includes = [flag for flag in shlex.split(self.facts["preprocess"]) if flag.startswith("-I")]
        return [*self.command[:-1], *includes, str(self.folder / self.facts["source"])]

    def check(self, flags: str = "") -> str:
        """A shell line that succeeds while the file fails as it should."""
        match = shlex.quote(self.facts["match"])
        return f"LLVM_DISABLE_SYMBOLIZATION=1 {shlex.join(self.command)} {flags} 2>&1 | grep -Eq -- {match}"


@dataclass(frozen=True)
class Lap:
    reducer: str
    finished: bool
    still_fails: bool
    seconds: float
    own_cpu: float
    tests: int
    tokens: int


def set_up(case: Case, work: Path) -> None:
    """Writes the preprocessed input, and a test with the flags that an expert would add."""
    preprocess = [*shlex.split(case.facts["preprocess"]), "-E", case.facts["source"], "-o", work / case.file]
    subprocess.run(preprocess, cwd=case.folder, check=True)
    (work / "count").touch()
    test = work / "test.sh"
    test.write_text(f"#!/bin/sh\nprintf . >>{shlex.quote(str(work / 'count'))}\n{case.check(case.facts['quick'])}\n")
    test.chmod(0o755)


def own_cpu(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_until(arguments: list[str], work: Path, limit: float) -> tuple[bool, float, float]:
    """Says whether the reducer finished, after how long, and for how much CPU time of its own."""
    started = time.monotonic()
    with open(work / "log", "w") as log:
        process = subprocess.Popen(
            arguments, cwd=work, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
    try:
        # Waiting without reaping leaves the process's figures readable.
        while time.monotonic() - started < limit:
            if os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                break
            time.sleep(0.05)
        seconds, cpu = time.monotonic() - started, own_cpu(process.pid)
        return process.poll() == 0, seconds, cpu
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def race(case: Case, reducer: str, jobs: int, limit: float, work: Path) -> Lap:
    work.mkdir(parents=True)
    set_up(case, work)
    if reducer in ("offcut", *VARIANTS):
        place = ["--slurm"] if reducer == "offcut-slurm" else []
        command = case.source_command if reducer == "offcut-source" else case.command
        arguments = [OFFCUT, "--jobs", str(jobs), *place, "--out", "out", "--no-report", "--", *command]
        result = work / "out" / ("reduced" + Path(case.file).suffix)
    else:
        program = [reducer, "--skip-key-off"] if reducer in PEERS else [OFFCUT]
        arguments = [*program, "--n", str(jobs), "./test.sh", case.file]
        result = work / case.file
    finished, seconds, cpu = run_until(arguments, work, limit)
    if not result.exists():
        sys.exit(f"{reducer} left no result; see {work / 'log'}")

    report = work / "out" / "report.json"
    tests = json.loads(report.read_text())["tests"] if report.exists() else (work / "count").stat().st_size
    with tempfile.TemporaryDirectory() as clean:
        shutil.copyfile(result, Path(clean, case.file))
        check = subprocess.run(case.check(), shell=True, cwd=clean, env={**os.environ, "TMPDIR": clean})
    tokens = json.loads(subprocess.check_output([OFFCUT, "parse", "--stats", result]))["tokens"]
    return Lap(reducer, finished, check.returncode == 0, seconds, cpu, tests, tokens)


def show(case: Case, lap: Lap, ours: Lap) -> None:
    ratios = f"{'' if lap.finished else '>'}{lap.seconds / ours.seconds:.1f}x time, {lap.tokens / ours.tokens:.2f}x tokens"
    print(
        f"{case.folder.name:16} {lap.reducer:14} {'finished' if lap.finished else 'stopped':8} "
        f"{'fails' if lap.still_fails else 'LOST':5} {lap.seconds:7.1f} s {lap.tests:6} tests {lap.tokens:6} tokens  "
        + (ratios if lap is not ours else "")
        + ("" if lap.reducer in PEERS else f" (own CPU {lap.own_cpu:.1f} s)"),
        flush=True,
    )


def version(program: str) -> str:
    if program in PEERS:
        return subprocess.getoutput(f"dpkg-query -W -f '${{Package}} ${{Version}}' {program}")
    return subprocess.check_output([program, "--version"], text=True).strip()


def main() -> int:
    examples = sorted(
        path.parent.name for path in ROOT.glob("examples/*/case.json") if "needs" not in json.loads(path.read_text())
    )
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="EXAMPLE", help="default: " + ", ".join(examples))
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--reducers",
        default=",".join(REDUCERS),
        help=f"in order, with ratios to the first (%(default)s); there are also {' and '.join(VARIANTS)}",
    )
    parser.add_argument("--limit", type=float, default=3600, help="seconds after which a reducer is stopped")
    parser.add_argument("--stop-at", type=float, metavar="RATIO", help="stop a peer at RATIO times the first's time")
    if "--packages" in sys.argv and {"-h", "--help"} & set(sys.argv):
        return 0
    parser.add_argument("--packages", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    reducers = options.reducers.split(",")
    for name in {*options.cases} - {*examples} | {*reducers} - {*REDUCERS, *VARIANTS}:
        parser.error(f"there is no example or reducer {name}")
    folders = [ROOT / "examples" / name for name in options.cases or examples]
    cases = [Case(folder, json.loads((folder / "case.json").read_text())) for folder in folders]
    if options.packages:
        print(*{package for case in cases for package in case.facts["packages"]})
        return 0

    work = Path(tempfile.mkdtemp(prefix="offcut-bench-"))
    print(", ".join(version(program) for program in (OFFCUT, *PEERS)) + f"; {options.jobs} jobs; results in {work}")
    all_fail = True
    for case in cases:
        laps: list[Lap] = []
        for reducer in reducers:
            stops_early = laps and options.stop_at and reducer in PEERS
            limit = min(options.limit, laps[0].seconds * options.stop_at) if stops_early else options.limit
            laps.append(race(case, reducer, options.jobs, limit, work / case.folder.name / f"{len(laps)}-{reducer}"))
            show(case, laps[-1], laps[0])
        all_fail &= all(lap.still_fails for lap in laps)
    return 0 if all_fail else 1


if __name__ == "__main__":
    sys.exit(main())
