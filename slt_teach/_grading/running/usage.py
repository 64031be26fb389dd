"""How much memory and disk space a notebook's processes use."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

SCRATCH_MEGABYTES = 200
MOST_PROCESSES = 100
_LEAST_FILE_BYTES = 40_000  # What an empty file counts for. This allows about 5,000 files.


def exceeds_memory(processes: list[psutil.Process], gigabytes: float) -> bool:
    """Return whether the processes use more than this, with each shared page counted once."""
    limit = gigabytes * 2**30
    resident = {}
    for process in processes:
        with suppress(psutil.Error):
            resident[process] = process.memory_info().rss
    if sum(resident.values()) <= limit:  # This is quick to find, and is never too small.
        return False
    if sys.platform != "linux":  # Only Linux says what share of a page is each process's.
        return max(resident.values()) > limit
    used = 0
    for process, size in resident.items():
        try:
            used += process.memory_full_info().pss
        except psutil.AccessDenied:
            used += size
        except psutil.NoSuchProcess:
            pass
    return used > limit


def exceeds_space(scratch: Path, processes: list[psutil.Process]) -> bool:
    """Return whether the scratch folder holds too much, or has a part that cannot be measured."""
    used = 0
    counted = set()
    try:
        for file in (*_list_deleted_files(processes), *_list_files(scratch)):
            if not file.st_ino or file.st_ino not in counted:  # Windows gives no numbers.
                used += max(file.st_size, _LEAST_FILE_BYTES)
            counted.add(file.st_ino)
    except OSError:
        return True
    return used > SCRATCH_MEGABYTES * 2**20


def _list_files(scratch: Path) -> Iterator[os.stat_result]:
    folders = [str(scratch)]
    while folders:
        # The notebook may remove a file or a folder at any moment.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)


def _list_deleted_files(processes: list[psutil.Process]) -> Iterator[os.stat_result]:
    """Yield the files that are open and have no name, which still take space. Linux lists them."""
    for process in processes:
        with suppress(OSError):
            for link in Path(f"/proc/{process.pid}/fd").iterdir():
                with suppress(OSError):
                    file = link.stat()
                    if file.st_nlink == 0:
                        yield file
