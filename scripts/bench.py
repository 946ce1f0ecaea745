"""Races offcut against C-Vise, C-Reduce or an earlier commit, and checks each result again."""

import argparse
import contextlib
import json
import os
import shlex
import shutil
import signal
import statistics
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
    """An example's case.json, or any such file of another name in a folder of outside cases."""

    name: str
    folder: Path
    facts: dict

    @staticmethod
    def read(file: Path) -> "Case":
        return Case(file.parent.name if file.stem == "case" else file.stem, file.parent, json.loads(file.read_text()))

    @property
    def file(self) -> str:
        return "input" + Path(self.facts["source"]).suffix

    @property
    def command(self) -> list[str]:
        return [*shlex.split(self.facts["compile"]), self.file]

    @property
    def source_command(self) -> list[str]:
        """To be run in the case's folder."""
        includes = [flag for flag in shlex.split(self.facts.get("preprocess", "")) if flag.startswith("-I")]
        return [*self.command[:-1], *includes, self.facts["source"]]

    def compile_seconds(self, work: Path) -> float:
        """The median of three compiles of the source, with no crash dump or symbolised backtrace."""
        copy = shutil.copytree(self.folder, work / "input")
        quiet = {"LLVM_DISABLE_SYMBOLIZATION": "1", "CCC_OVERRIDE_OPTIONS": "#+-fno-crash-diagnostics"}
        times = []
        for _ in range(3):
            started = time.monotonic()
            subprocess.run(self.source_command, cwd=copy, env={**os.environ, **quiet}, capture_output=True)
            times.append(time.monotonic() - started)
        return statistics.median(times)

    def check(self, flags: str = "") -> str:
        """Shell lines that succeed while the file fails as it should."""
        if "test" in self.facts:
            return self.facts["test"].replace("{input}", self.file).replace("{command}", shlex.join(self.command))
        match = shlex.quote(self.facts["match"])
        return f"LLVM_DISABLE_SYMBOLIZATION=1 {shlex.join(self.command)} {flags} 2>&1 | grep -Eq -- {match}"


@dataclass(frozen=True)
class Lap:
    reducer: str
    finished: bool
    still_fails: bool
    seconds: float
    own_cpu: float
    all_cpu: float
    tests: int
    tokens: int


def set_up(case: Case, work: Path) -> None:
    """Writes the preprocessed input, and a test with the flags that an expert would add."""
    preprocess = [*shlex.split(case.facts["preprocess"]), "-E", case.facts["source"], "-o", work / case.file]
    subprocess.run(preprocess, cwd=case.folder, check=True)
    (work / "count").touch()
    test = work / "test.sh"
    test.write_text(f"#!/bin/sh\nprintf . >>{shlex.quote(str(work / 'count'))}\n{case.check(case.facts.get('quick', ''))}\n")
    test.chmod(0o755)


def cpu_seconds(pid: int) -> tuple[float, float]:
    """Those of a process alone, and with the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = [int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15]]
    return sum(seconds[:2]), sum(seconds)


def check_out(commit: str, work: Path) -> str:
    """Builds an earlier commit of this repository, and returns its launcher."""
    folder = work / "commits" / commit
    folder.mkdir(parents=True)
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], stdout=subprocess.PIPE, check=True)
    subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    version(str(folder / "offcut"))
    return str(folder / "offcut")


def run_until(arguments: list[str], folder: Path, work: Path, limit: float) -> tuple[bool, float, tuple[float, float]]:
    """Says whether the reducer finished, after how long, and for how much CPU time."""
    started = time.monotonic()
    with open(work / "log", "w") as log:
        process = subprocess.Popen(
            arguments, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
    try:
        # Waiting without reaping leaves the process's figures readable.
        while time.monotonic() - started < limit:
            if os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                break
            time.sleep(0.05)
        seconds, cpu = time.monotonic() - started, cpu_seconds(process.pid)
        return process.poll() == 0, seconds, cpu
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def race(case: Case, reducer: str, launcher: str, jobs: int, limit: float, work: Path) -> Lap:
    work.mkdir(parents=True)
    from_source = reducer == "offcut-source" or reducer.startswith("@")
    if not from_source:
        set_up(case, work)
    if from_source or reducer in ("offcut", *VARIANTS):
        flags = ["--slurm"] if reducer == "offcut-slurm" else []
        command = case.source_command if from_source else case.command
        flags += shlex.split(case.facts.get("options", "").replace(case.file, command[-1]))
        arguments = [launcher, "--jobs", str(jobs), *flags, "--out", str(work / "out"), "--no-report", "--", *command]
        result = work / "out" / ("reduced" + Path(case.file).suffix)
    else:
        program = [reducer, "--skip-key-off"] if reducer in PEERS else [OFFCUT]
        arguments = [*program, "--n", str(jobs), "./test.sh", case.file]
        result = work / case.file
    finished, seconds, cpu = run_until(arguments, case.folder if from_source else work, work, limit)
    if not result.exists():
        sys.exit(f"{reducer} left no result; see {work / 'log'}")

    report = work / "out" / "report.json"
    tests = json.loads(report.read_text())["tests"] if report.exists() else (work / "count").stat().st_size
    with tempfile.TemporaryDirectory() as clean:
        shutil.copyfile(result, Path(clean, case.file))
        check = subprocess.run(case.check(), shell=True, cwd=clean, env={**os.environ, "TMPDIR": clean})
    tokens = json.loads(subprocess.check_output([OFFCUT, "parse", "--stats", result]))["tokens"]
    return Lap(reducer, finished, check.returncode == 0, seconds, *cpu, tests, tokens)


def show(case: Case, lap: Lap, ours: Lap, one_compile: float) -> None:
    ratios = f"{'' if lap.finished else '>'}{lap.seconds / ours.seconds:.1f}x time, {lap.tokens / ours.tokens:.2f}x tokens"
    print(
        f"{case.name:16} {lap.reducer:14} {'finished' if lap.finished else 'stopped':8} "
        f"{'fails' if lap.still_fails else 'LOST':5} {lap.seconds:7.1f} s {lap.seconds / one_compile:6.1f} compiles "
        f"{lap.tests:6} tests {lap.tokens:6} tokens  "
        + (ratios if lap is not ours else "")
        + ("" if lap.reducer in PEERS else f" (own CPU {lap.own_cpu:.1f} s of {lap.all_cpu:.1f})"),
        flush=True,
    )


def version(program: str) -> str:
    if program in PEERS:
        return subprocess.getoutput(f"dpkg-query -W -f '${{Package}} ${{Version}}' {program}")
    return subprocess.check_output([program, "--version"], text=True).strip()


def main() -> int:
    examples = [case for case in map(Case.read, sorted(ROOT.glob("examples/*/case.json"))) if "preprocess" in case.facts]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: " + ", ".join(c.name for c in examples))
    parser.add_argument(
        "--from",
        dest="folder",
        type=Path,
        help="take the cases from the .json files in this folder and its subfolders, written like an example's",
    )
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--reducers",
        default=",".join(REDUCERS),
        help=f"in order, with ratios to the first (%(default)s); there are also {', '.join(VARIANTS)}, "
        "and @COMMIT for an earlier commit, from source",
    )
    parser.add_argument("--limit", type=float, default=3600, help="seconds after which a reducer is stopped")
    parser.add_argument("--stop-at", type=float, metavar="RATIO", help="stop a peer at RATIO times the first's time")
    if "--packages" in sys.argv and {"-h", "--help"} & set(sys.argv):
        return 0
    parser.add_argument("--packages", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    reducers = options.reducers.split(",")
    commits = [reducer for reducer in reducers if reducer.startswith("@")]
    if options.folder:
        files = [*options.folder.resolve().glob("*.json"), *options.folder.resolve().glob("*/case.json")]
        examples = [Case.read(file) for file in sorted(files)]
        if not examples:
            parser.error(f"there is no case's .json file in {options.folder}")
    known = {case.name: case for case in examples}
    for name in {*options.cases} - {*known} | {*reducers} - {*REDUCERS, *VARIANTS, *commits}:
        parser.error(f"there is no case or reducer {name}")
    cases = [known[name] for name in options.cases or known]
    if options.packages:
        print(*{package for case in cases for package in case.facts.get("packages", [])})
        return 0

    work = Path(tempfile.mkdtemp(prefix="offcut-bench-"))
    print(", ".join(version(program) for program in (OFFCUT, *PEERS)) + f"; {options.jobs} jobs; results in {work}")
    launchers = {reducer: check_out(reducer[1:], work) for reducer in {*commits}}
    races: list[list[Lap]] = []
    for case in cases:
        one_compile = case.compile_seconds(work / case.name)
        laps: list[Lap] = []
        for reducer in reducers:
            stops_early = laps and options.stop_at and reducer in PEERS
            limit = min(options.limit, laps[0].seconds * options.stop_at) if stops_early else options.limit
            folder = work / case.name / f"{len(laps)}-{reducer}"
            laps.append(race(case, reducer, launchers.get(reducer, OFFCUT), options.jobs, limit, folder))
            show(case, laps[-1], laps[0], one_compile)
        races.append(laps)
    for index, reducer in list(enumerate(reducers))[1:]:
        mean = statistics.geometric_mean(laps[index].seconds / laps[0].seconds for laps in races)
        print(f"{reducer} takes {mean:.2f} times as long as {reducers[0]}, in the geometric mean")
    return 0 if all(lap.still_fails for laps in races for lap in laps) else 1


if __name__ == "__main__":
    sys.exit(main())
