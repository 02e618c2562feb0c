"""What this machine can spare for a benchmark."""
import math
import os
import subprocess
from pathlib import Path


def words_of(path: str) -> list[str]:
    try:
        return Path(path).read_text().split()
    except OSError:
        return []


def cores() -> int:
    """A container may see more cores than it has time on."""
    visible = len(os.sched_getaffinity(0))
    quota = words_of("/sys/fs/cgroup/cpu.max")
    return min(visible, math.ceil(int(quota[0]) / int(quota[1]))) if quota and quota[0].isdigit() else visible


def free_host_bytes() -> float:
    words = words_of("/proc/meminfo")
    free = 1024 * int(words[words.index("MemAvailable:") + 1]) if "MemAvailable:" in words else math.inf
    limits = words_of("/sys/fs/cgroup/memory.max") + words_of("/sys/fs/cgroup/memory/memory.limit_in_bytes")
    return min([free, *(int(limit) for limit in limits if limit.isdigit())])


def free_gpu_bytes() -> float:
    """Of the emptiest GPU. With no answer there is no bound, and the run itself finds out."""
    try:
        answer = subprocess.run(["nvidia-smi", "--query-gpu=memory.free", "--format=csv,noheader,nounits"],
                                capture_output=True, text=True, check=True).stdout
        return 2.0**20 * max(int(mebibytes) for mebibytes in answer.split())
    except (OSError, ValueError, subprocess.CalledProcessError):
        return math.inf
