"""The system calls that a confined process may make on Linux. A seccomp filter refuses all others.

Landlock does not guard sockets, other processes, or a file's owner, mode and dates. This filter
does, by listing none of their calls. It lists no call that needs root, so a grader that runs as
root hands on no power.
"""

import errno
import fcntl
import os
import termios

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

_FILES = """
    read readv pread64 write writev pwrite64 open openat creat close close_range lseek dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat symlink symlinkat
    rename renameat renameat2 truncate ftruncate fsync fdatasync fadvise64 sendfile umask
"""
_PIPES = """
    pipe pipe2 socketpair recvfrom getsockname getsockopt shutdown eventfd2 poll ppoll select
    pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
"""
_MEMORY = "brk mmap munmap mremap mprotect msync mincore madvise membarrier"
_OWN_PROCESS = """
    fork vfork execve wait4 waitid exit exit_group arch_prctl set_tid_address set_robust_list rseq
    futex sched_yield sched_getaffinity getpid getppid gettid getpgrp getuid geteuid getgid getegid
    getgroups getrlimit getrusage getcpu getrandom uname sysinfo times
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause
    alarm getitimer setitimer restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time
"""
# Ordinary code makes these calls, `shutil.copy` for one, so they do nothing and report success.
# Without `setsid` and `setpgid` no process can leave the group that the supervisor ends.
_IGNORED = """
    chmod fchmod fchmodat utime utimes utimensat setxattr lsetxattr fsetxattr flock
    listxattr llistxattr flistxattr setsid setpgid prctl sched_setaffinity setpriority setrlimit
"""
# These fail with "not permitted". Any other call fails with "not implemented", after which the C
# library tries an older one.
_FORBIDDEN = "socket connect bind kill"
_IOCTLS = [termios.TCGETS, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX]
# Not F_SETOWN, which sends signals, nor locks and leases, which can block another process.
_FCNTLS = [fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL]
_FCNTLS += [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC]
_IGNORED_FCNTLS = [fcntl.F_SETLK, fcntl.F_SETLKW]  # SQLite opens no file unless these succeed.
_UNKNOWN_CALL = -1  # what an older libseccomp gives for the name of a newer call
_NEW_NAMESPACES = 0x7E020000  # the flags of `clone` whose names begin with CLONE_NEW


def restrict() -> None:
    """Load the filter. It holds for this process and all that it starts."""
    rules = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))

    def add(action: int, names: str, *conditions: Arg) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != _UNKNOWN_CALL:
                rules.add_rule(action, name, *conditions)

    add(ALLOW, _FILES + _PIPES + _MEMORY + _OWN_PROCESS)
    add(ERRNO(0), _IGNORED)
    add(ERRNO(errno.EPERM), _FORBIDDEN)
    add(ALLOW, "clone", Arg(0, MASKED_EQ, _NEW_NAMESPACES, 0))
    add(ALLOW, "tgkill", Arg(0, EQ, os.getpid()))  # a signal to one of its own threads
    add(ALLOW, "sendto", Arg(4, EQ, 0))  # with no address, so only within a pair of sockets
    add(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read its own limits
    for request in _IOCTLS:
        add(ALLOW, "ioctl", Arg(1, EQ, request))
    for command in _FCNTLS:
        add(ALLOW, "fcntl", Arg(1, EQ, command))
    for command in _IGNORED_FCNTLS:
        add(ERRNO(0), "fcntl", Arg(1, EQ, command))
    rules.load()
