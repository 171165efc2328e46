"""A temporary two-node Slurm cluster for tests.

`run_in_cluster` executes this file as the init process of new PID, network, mount, IPC and UTS namespaces. Concurrent
clusters therefore share no port or process, and all daemons and jobs terminate with the command.

The nodes are n1 and n2, with 2 CPUs each. Jobs in the partition `urgent` preempt and requeue those in `normal`, the
default partition.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NODE_PORTS = {"n1": 6821, "n2": 6822}
SEARCH_PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"])
REQUIRED_PROGRAMS = ("unshare", "ip", "munged", "slurmctld", "slurmd", "sbatch")
UNSHARE_COMMAND = ("unshare", "--kill-child", "--pid", "--mount-proc", "--net", "--ipc", "--uts")
STARTUP_TIMEOUT_SECONDS = 120

MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # The network namespace has only the loopback interface, which Open MPI excludes by default.
    "OMPI_MCA_btl": "tcp,self",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    # The nodes' CPUs oversubscribe the host's cores.
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # With two nodes on one host, the tree algorithm has a race that crashes MPI_Init.
    "SLURM_PMIX_FENCE": "ring",
}


def find_missing_requirement():
    """Returns the reason why this host cannot run a cluster, or None if it can."""
    missing_programs = [name for name in REQUIRED_PROGRAMS if not shutil.which(name, path=SEARCH_PATH)]
    if missing_programs:
        return f"the test cluster requires {', '.join(missing_programs)} (packages slurm-wlm, munge and iproute2)"
    if os.geteuid() != 0 or subprocess.run([*UNSHARE_COMMAND, "true"], capture_output=True).returncode != 0:
        return "the test cluster requires root, with permission to create namespaces"
    return None


def run_in_cluster(command_line, cwd=None, extra_settings=(), timeout=900):
    """Runs `command_line` in a new cluster and returns the CompletedProcess. `extra_settings` are slurm.conf lines."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH", "SRUN"))}
    # Not pytest's tmp_path, which can exceed the 108-byte limit of a Unix socket path.
    with tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp") as state_directory:
        configuration = Path(state_directory, "slurm.conf")
        configuration.write_text("\n".join([*format_settings(state_directory), *extra_settings, ""]))
        overrides = {"PATH": SEARCH_PATH, "SLURM_CONF": str(configuration), "TMPDIR": state_directory}
        return subprocess.run(
            [*UNSHARE_COMMAND, sys.executable, "-B", __file__, *map(str, command_line)],
            cwd=cwd,
            env=inherited | MPI_ENVIRONMENT | overrides,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )


def format_settings(state_directory):
    """Yields the lines of slurm.conf."""
    settings = {
        "ClusterName": "driversweep",
        "SlurmctldHost": "localhost(127.0.0.1)",
        "SlurmUser": "root",
        "MailProg": shutil.which("true"),
        "StateSaveLocation": f"{state_directory}/controller",
        "SlurmctldPidFile": f"{state_directory}/controller/pid",
        "SlurmdSpoolDir": f"{state_directory}/%n",
        "SlurmdPidFile": f"{state_directory}/%n/pid",
        "TmpFS": f"{state_directory}/%n",
        # No cgroups or CPU binding, and the declared node sizes override the hardware's.
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "SlurmdParameters": "config_overrides",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "PreemptType": "preempt/partition_prio",
        "PreemptMode": "REQUEUE",
        # Shorter delays than the defaults. cred_expire is also the delay before a requeued job can start.
        "AuthInfo": f"cred_expire=10,socket={state_directory}/munge/socket",
        "KillWait": 10,
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
    }
    yield from (f"{key}={value}" for key, value in settings.items())
    yield "NodeName=DEFAULT CPUs=2 RealMemory=4000"
    for node, port in NODE_PORTS.items():
        yield f"NodeName={node} Port={port} NodeAddr=127.0.0.1 NodeHostname=localhost"
    yield "PartitionName=normal Nodes=ALL Default=YES PriorityTier=1"
    yield "PartitionName=urgent Nodes=ALL PreemptMode=OFF PriorityTier=2"


def configure_namespaces():
    socket.sethostname("localhost")
    subprocess.run(["mount", "--no-mtab", "-t", "tmpfs", "tmpfs", "/dev/shm"], check=True)
    # Slurm resolves names with AI_ADDRCONFIG, which requires an address other than 127.0.0.1.
    subprocess.run(["ip", "-batch", "-"], input=b"link set lo up\naddress add 127.0.1.1/8 dev lo\n", check=True)


def start_daemons(state_directory):
    """Returns once all nodes are idle. Exits with the daemons' log if one of them fails."""
    state_directory.chmod(0o755)  # munged requires a world-searchable socket path.
    for name in ("munge", "controller", *NODE_PORTS):
        (state_directory / name).mkdir(mode=0o755)
    munge_files = {name: state_directory / "munge" / name for name in ("key-file", "seed-file", "pid-file", "socket")}
    munge_files["key-file"].touch(mode=0o600)
    munge_files["key-file"].write_bytes(os.urandom(64))
    log_path = state_directory / "daemons.log"
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    daemons = []

    def start_daemon(*command_line):
        with log_path.open("a") as log:
            daemons.append(subprocess.Popen(command_line, stdout=log, stderr=log))

    def wait_until(is_ready):
        while not is_ready():
            if time.monotonic() > deadline or any(daemon.poll() is not None for daemon in daemons):
                sys.exit(f"the test cluster failed to start:\n{log_path.read_text()}")
            time.sleep(0.1)

    start_daemon("munged", "--foreground", *(f"--{name}={path}" for name, path in munge_files.items()))
    wait_until(munge_files["socket"].exists)
    start_daemon("slurmctld", "-D")
    for node in NODE_PORTS:
        start_daemon("slurmd", "-D", "-N", node)
    wait_until(lambda: list_idle_nodes() == set(NODE_PORTS))


def list_idle_nodes():
    lines = subprocess.run(["sinfo", "--noheader", "--Node", "--format=%N %T"], capture_output=True, text=True).stdout
    return {node for node, state in map(str.split, lines.splitlines()) if state == "idle"}


def run_as_init(command_line):
    """Runs `command_line` and returns its exit status. As PID 1, also reaps the orphaned slurmstepd processes."""
    command_pid = os.posix_spawnp(command_line[0], command_line, os.environ)
    while True:
        pid, wait_status = os.wait()
        if pid == command_pid:
            return os.waitstatus_to_exitcode(wait_status)


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("slurm_cluster.py reconfigures its namespaces, and must be started by run_in_cluster()")
    configure_namespaces()
    start_daemons(Path(os.environ["SLURM_CONF"]).parent)
    sys.exit(run_as_init(sys.argv[1:]))
