"""The seccomp filter: the system calls that a confined process may make, compiled by libseccomp.

Two sandboxes see the same files, so every call that attaches state to a file would let two processes pass cards.
A call that is not listed fails with ENOSYS, as on an older kernel, which runtimes know how to do without.
"""

import ctypes
import errno
import os
import socket
import tempfile
from functools import cache

from arena.core.errors import ArenaError

_ALLOWED = (
    # These use files.
    "read write readv writev pread64 pwrite64 preadv pwritev lseek sendfile copy_file_range splice tee "
    "open openat openat2 creat close close_range dup dup2 dup3 pipe pipe2 memfd_create "
    "stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat "
    "getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir mknod mknodat link linkat symlink symlinkat "
    "unlink unlinkat rename renameat renameat2 chmod fchmod fchmodat fchmodat2 "
    "truncate ftruncate fallocate fsync fdatasync getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr "
    # These use memory.
    "brk mmap munmap mremap mprotect madvise msync mlock mlock2 munlock mlockall munlockall membarrier "
    "mbind get_mempolicy set_mempolicy pkey_alloc pkey_free pkey_mprotect map_shadow_stack "
    # These start, schedule and end processes and threads.
    "clone clone3 fork vfork execve execveat exit exit_group wait4 waitid pidfd_open pidfd_send_signal "
    "futex set_robust_list get_robust_list set_tid_address rseq arch_prctl prctl personality seccomp restart_syscall "
    "sched_yield sched_getaffinity sched_setaffinity sched_getparam sched_setparam sched_getattr sched_setattr "
    "sched_getscheduler sched_setscheduler sched_get_priority_max sched_get_priority_min sched_rr_get_interval "
    "getpriority setpriority getcpu getrlimit setrlimit prlimit64 getrusage times "
    "getpid getppid gettid getpgid getpgrp setpgid getsid setsid capget uname sysinfo getrandom "
    "getuid geteuid getresuid getgid getegid getresgid getgroups setuid setreuid setresuid setgid setregid setresgid "
    # These wait for signals, events and times.
    "kill tkill tgkill pause sigaltstack signalfd signalfd4 rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending "
    "rt_sigsuspend rt_sigtimedwait rt_sigqueueinfo rt_tgsigqueueinfo "
    "poll ppoll select pselect6 eventfd eventfd2 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "epoll_pwait2 time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep alarm getitimer setitimer "
    "timer_create timer_delete timer_gettime timer_settime timer_getoverrun "
    "timerfd_create timerfd_gettime timerfd_settime "
    # These reach only the sandbox's own namespaces.
    "socketpair bind listen accept accept4 connect shutdown getsockname getpeername getsockopt setsockopt "
    "sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg "
    "shmget shmat shmdt shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl"
)
# SQLite, Java and build tools give up if these fail, so they succeed and do nothing. They would set locks, the
# times of a shared file such as /dev/null, or the pages of a file that the kernel keeps.
_WITHOUT_EFFECT = (
    "flock utime utimes utimensat futimesat chown fchown lchown fchownat fadvise64 readahead sync syncfs "
    "sync_file_range"
)
_UNSUPPORTED = "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"

_FCNTL_ALLOWED = {
    "DUPFD": 0,
    "DUPFD_CLOEXEC": 1030,
    "GETFD": 1,
    "SETFD": 2,
    "GETFL": 3,
    "SETFL": 4,
    "SETOWN": 8,
    "GETOWN": 9,
    "GETLK": 5,
    "OFD_GETLK": 36,
    "SETPIPE_SZ": 1031,
    "GETPIPE_SZ": 1032,
    "ADD_SEALS": 1033,
    "GET_SEALS": 1034,
}
_FCNTL_WITHOUT_EFFECT = {"SETLK": 6, "SETLKW": 7, "OFD_SETLK": 37, "OFD_SETLKW": 38}
_IOCTL_FAMILIES = {"terminals and pipes": 0x5400, "sockets": 0x8900}
_SOCKET_FAMILIES = ("AF_UNIX", "AF_INET", "AF_INET6", "AF_NETLINK")

_ALLOW = 0x7FFF0000
_RETURN_ERRNO = 0x00050000
_MASKED_EQUAL = 7
_ALL_BITS = 0xFFFFFFFF


class _Condition(ctypes.Structure):
    """libseccomp's `scmp_arg_cmp`: a condition that holds if the masked bits of an argument equal a value."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("comparison", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


@cache
def program() -> int:
    """Return a descriptor of the compiled filter, which stays open for as long as this process lives."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise ArenaError(
            "the sandbox is not available: it needs libseccomp. "
            "Install it with `sudo apt install libseccomp2` on Debian or Ubuntu."
        ) from None
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_RETURN_ERRNO | errno.ENOSYS))

    def require(status: int) -> None:
        if status < 0:
            raise ArenaError(f"the sandbox is not available: libseccomp failed: {os.strerror(-status)}")

    def rule(action: int, calls: str, argument: int = 0, value: int | None = None, mask: int = _ALL_BITS) -> None:
        condition = None if value is None else ctypes.byref(_Condition(argument, _MASKED_EQUAL, mask, value))
        for call in calls.split():
            # A call has no number if this kind of processor lacks it, or if it is newer than the library.
            if (number := library.seccomp_syscall_resolve_name(call.encode())) >= 0:
                require(library.seccomp_rule_add_array(rules, action, number, int(value is not None), condition))

    rule(_ALLOW, _ALLOWED)
    rule(_RETURN_ERRNO, _WITHOUT_EFFECT)
    rule(_RETURN_ERRNO | errno.ENOTSUP, _UNSUPPORTED)
    for command in _FCNTL_ALLOWED.values():
        rule(_ALLOW, "fcntl", 1, command)
    for command in _FCNTL_WITHOUT_EFFECT.values():
        rule(_RETURN_ERRNO, "fcntl", 1, command)
    for family in _IOCTL_FAMILIES.values():
        rule(_ALLOW, "ioctl", 1, family, mask=0xFF00)
    for name in _SOCKET_FAMILIES:
        rule(_ALLOW, "socket", 0, getattr(socket, name))
    with tempfile.TemporaryFile() as file:  # The Pythons of conda and uv have no `os.memfd_create`.
        descriptor = os.dup(file.fileno())
    require(library.seccomp_export_bpf(rules, descriptor))
    library.seccomp_release(rules)
    return descriptor
