"""How many notebooks this machine, or the container that we are in, can run at once."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
# Linux counts threads as processes. A job has three, and a student may start a pool.
_TASKS_PER_JOB = 32
_OWN_GIGABYTES = 0.5  # the grader itself


def default_jobs(gigabytes: float) -> int:
    """Return how many notebooks to run at once, if each may use this much memory.

    That is one for each usable core, or fewer if that many could pass a limit of our control group.
    """
    affinity = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    cores = len(affinity()) if affinity else psutil.cpu_count()
    limits = [cores or 1]
    for group in _control_groups():
        match _read_numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(math.ceil(quota / period))
        match _read_numbers(group, "pids.max", "pids.current"):
            case [limit, taken]:
                limits.append((limit - taken) // _TASKS_PER_JOB)
        match _read_numbers(group, "memory.max", "memory.limit_in_bytes"):
            case [limit] if gigabytes > 0:
                limits.append((limit / 2**30 - _OWN_GIGABYTES) / gigabytes)
    return max(1, int(min(limits)))


def _control_groups() -> Iterator[Path]:
    """Yield the folders of our control groups and of those above them, in cgroup v1 or v2."""
    if not _MEMBERSHIP.exists():
        return
    for line in _MEMBERSHIP.read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for each in group, *group.parents:  # a container may see only its own, as the top one
            yield _CGROUPS / controllers / each


def _read_numbers(group: Path, *names: str) -> list[int]:
    """Return the numbers in those of these files that exist, skipping max and -1 (no limit)."""
    words = []
    for name in names:
        with suppress(OSError):
            words += (group / name).read_text().split()
    return [int(word) for word in words if word.isdigit()]
