"""Take from this process, and from all that it starts, every right that a notebook does not need.

It may then read the libraries, and write in its scratch folder. On Linux, Landlock guards the files
and `system_calls` guards the rest. On macOS, Seatbelt guards both. `self_test` tries the result.
"""

import ctypes
import json
import os
import sys
import sysconfig
from pathlib import Path

from ..._sources import PACKAGE_ROOT
from .job import Isolation

NOBODY = 65534  # the user and the group that own nothing

_SYSTEM_PATHS = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/fonts", "/usr/share/locale", "/usr/share/zoneinfo", "/etc/fonts"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero"),
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
    # These are macOS's, with the libraries of Homebrew.
    *("/System/Library", "/System/Cryptexes/OS", "/Library/Fonts", "/private/var/db/timezone"),
    *("/opt/homebrew/Cellar", "/usr/local/Cellar"),
]
_SEATBELT_PROFILE = """
(version 1)
(deny default)
(allow process-fork process-exec file-read-metadata ipc-posix-sem)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu."))
(allow sysctl-read (sysctl-name-prefix "kern.os") (sysctl-name "kern.hostname" "kern.version"))
(allow sysctl-read (sysctl-name "kern.argmax" "kern.maxfilesperproc" "kern.sysv.semmns"))
(allow sysctl-read (sysctl-name "kern.secure_kernel" "kern.usrstack64"))
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow file-read* file-map-executable (literal "/") {readable})
(allow file-read* file-write* (literal "/dev/null") (subpath {scratch}))
"""


def readable_paths() -> list[Path]:
    """Return the files and folders that a notebook may read: Python, the libraries and the course.

    An editable install puts the whole checkout on `sys.path`, so that is not allowed as a whole.
    """
    paths = [Path(name) for name in _SYSTEM_PATHS]
    paths += [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib", "scripts")]
    paths += [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    paths += [Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib"), Path(sys.prefix, "pyvenv.cfg")]
    paths += [Path(sys.executable), PACKAGE_ROOT / "slt_helpers"]
    return sorted({path.resolve() for path in paths if path.exists()})


def confine(scratch: Path, isolation: Isolation) -> None:
    """Confine this process for good. Call it while the process has one thread."""
    if sys.platform == "darwin":
        _apply_seatbelt(scratch)
    elif sys.platform == "linux":
        from . import system_calls

        if isolation == Isolation.OTHER_USER:
            _become_nobody(scratch)
        else:
            _apply_landlock(scratch)
        system_calls.restrict()
    else:
        raise OSError("only Linux and macOS have the means")


def _apply_landlock(scratch: Path) -> None:
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)  # The library takes any earlier error for its own.
    rules = Ruleset()
    for path in readable_paths():
        access = FSAccess.READ_FILE | FSAccess.EXECUTE
        if path.is_dir():
            access |= FSAccess.READ_DIR
        rules.allow(path, rules=access)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(scratch)
    rules.apply()


def _become_nobody(scratch: Path) -> None:
    for path in scratch, *scratch.iterdir():
        os.chown(path, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def _apply_seatbelt(scratch: Path) -> None:
    def quote(path: Path) -> str:
        return json.dumps(str(path), ensure_ascii=False)

    readable = " ".join(f"(subpath {quote(path)})" for path in readable_paths())
    profile = _SEATBELT_PROFILE.format(readable=readable, scratch=quote(scratch))
    message = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(profile.encode(), ctypes.c_uint64(0), ctypes.byref(message)):
        raise OSError(f"Seatbelt refused the profile: {message.value!r}")
