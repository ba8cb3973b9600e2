"""What can be wrong with the container runtime, and what fixes it."""

from __future__ import annotations

from ....module_utils.node.service_edit_undo import UNDO
from ....module_utils.topics.runtime.undo import UNDO as PULL_UNDO
from ...model.command import KUBELET_LOG, KUBELET_UNIT, RUNTIME_LOG, STUCK_TASKS
from ...model.fixer import Fixer, Phase
from ...model.programs import Program
from ...model.rule import Advice, Bars, Doc, Rule, Stage
from ...node.fixers import ENABLE_UNIT, RESTART_KUBELET, START_RUNTIME
from ..inotify import rules as inotify
from ..kubelet import rules as kubelet
from ..storage import rules as storage

REPAIR_CONTAINERD = Fixer(
    module="containerd_config", phase=Phase.RUNTIME_FILES, impact="runtime restart", consent=("restart",), undo=UNDO
)

PULL_PAUSE = Fixer(module="pause_image", phase=Phase.POD_SUPPLIES, impact="live", consent=(), undo=PULL_UNDO)

CONFIG_INVALID = Rule(
    "runtime.config_invalid",
    stage=Stage.RUNTIME,
    bars=Bars.RESTART,
    installer="fails",
    fixers=(REPAIR_CONTAINERD,),
    hides_faults=True,
    advice=Advice("node", "Correct what the message names in /etc/containerd/config.toml, and restart containerd."),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="The runtime rejects its configuration",
        sees="containerd exits with `failed to load TOML`, or runs and logs `invalid plugin config`.",
        why="An edit or an upgrade left a file that this release cannot use.",
        rule="""containerd's file (versions 1 to 4, with imports) is read as the installed release reads it. A blocker
        when the daemon exits on it (syntax, a wrong type, a short plugin name, too new a version, a missing import),
        when its CRI plugin rejects it (`mirrors` with `config_path`, an undefined default runtime, the old
        `systemd_cgroup`, `bin_dir` with `bin_dirs`), when no pod can be created (no `runtime_type`, a quoted
        `SystemdCgroup`), or when its log blames the file. A warning while the running daemon still has an older,
        working configuration, and when the file is empty or gone though the last good one was not. Syntax errors in
        CRI-O's files and Docker's `daemon.json` count too.""",
        fix="""The module `containerd_config` tries the smallest edit, then this node's last good copy, then the main
        file of `kubeready_containerd_donor` (mode 0600). After each it restarts containerd, and puts the old files back
        if CRI does not answer. It writes the main file and its imports; the last good copy may set a later drop-in
        aside. A donor is refused, with the reason, unless it runs with its file and matches this node's containerd
        release, architecture, root, state, socket, snapshotter, runtimes, CNI folders and cgroup driver, and unless the
        paths and shims that it uses exist here. If the node's own file is lost, its mounts and disk stand in for it.
        `remediate` keeps the copy in `/var/lib/kubeready/containerd/last_good.json`, for root alone. CRI-O and Docker
        are manual. Consent: `restart` when containerd serves CRI now, is masked, or would take running containers with
        it.""",
    ),
)

CRI_DISABLED = Rule(
    "runtime.cri_disabled",
    stage=Stage.RUNTIME,
    bars=Bars.RESTART,
    installer="fails",
    fixers=(REPAIR_CONTAINERD, START_RUNTIME),
    follows_from=(CONFIG_INVALID,),
    settled_by_state=True,
    hides_faults=True,
    advice=Advice(
        "node",
        'Remove "cri" from disabled_plugins in /etc/containerd/config.toml, and restart containerd. '
        'If it is not listed, look for "failed to load plugin" in containerd\'s log.',
    ),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="The runtime serves no CRI",
        sees="The kubelet or kubeadm says `unknown service runtime.v1.RuntimeService`.",
        why="""Docker's containerd package ships with the CRI plugin off. A plugin that fails to load looks the
        same.""",
        rule="""A blocker when the socket answers but knows neither CRI v1 nor v1alpha2, or when containerd is down and
        `disabled_plugins`, in its file or an import, names the CRI plugin. A warning when only the file on disk does,
        and the running daemon still serves CRI. No fault under dockershim or cri-dockerd.""",
        fix="""The module `containerd_config` removes that one entry (it needs tomlkit on the controller), restarts
        containerd, and puts the old file back if CRI does not answer. In the same restart it sets `SystemdCgroup`, if
        `cgroup.driver_mismatch` calls for that and is not skipped. It falls back as for `runtime.config_invalid`. If
        the file is already right, containerd is only restarted. Consent: `restart` when containerd serves CRI now, is
        masked, or would take running containers with it.""",
    ),
)

_DEEPER = (storage.LOW, inotify.LIMIT, CONFIG_INVALID, CRI_DISABLED)

NOT_RUNNING = Rule(
    "runtime.not_running",
    stage=Stage.RUNTIME,
    bars=Bars.REBOOT,
    installer="fails",
    fixers=(START_RUNTIME, ENABLE_UNIT, REPAIR_CONTAINERD),
    follows_from=_DEEPER,
    settled_by_state=True,
    means_down=(Program.CONTAINERD, Program.CRIO, Program.DOCKER),
    hides_faults=True,
    advice=Advice(
        "node", "Start and enable the runtime, as with `systemctl enable --now containerd`. If it fails, read its log."
    ),
    commands=(RUNTIME_LOG, KUBELET_UNIT),
    doc=Doc(
        title="No runtime answers at the kubelet's endpoint",
        sees="The kubelet exits with `connection refused` or `no such file or directory` for the runtime's socket.",
        why="The runtime is stopped, has failed or hangs, or it listens elsewhere.",
        rule="""A blocker when the runtime at the kubelet's endpoint (containerd, CRI-O, cri-dockerd with Docker, or
        Docker through dockershim) is stopped, failed, crash-looping, masked, hung or not ready; when the endpoint names
        a socket on which no installed runtime listens; or when kubelet 1.24 to 1.26 names none. A warning when it runs
        but nothing starts it at boot, or when its file moves the socket. No fault: a daemon that its socket unit will
        start (an audit never wakes it), or one that an enabled kubelet or Docker pulls in. With neither a runtime nor a
        kubelet it is `info`. The runtime that a distribution brings is judged by the CRI call alone, once it is due to
        be up, and its fix is manual.""",
        fix="""The module `service` unmasks, enables, and starts or restarts the unit, then waits until CRI answers. It
        writes only systemd's links. A wrong endpoint and a missing runtime are manual. Consent: `restart` when the unit
        is masked, when the runtime works, or when a restart would kill running containers (`KillMode` other than
        `process`, or Docker with containers). None for a runtime that is merely stopped.""",
    ),
)

API_MISMATCH = Rule(
    "runtime.api_mismatch",
    stage=Stage.RUNTIME,
    bars=Bars.NOTHING,
    installer="fails",
    follows_from=_DEEPER,
    settled_by_state=True,
    hides_faults=True,
    advice=Advice(
        "manual",
        "Install versions that fit: kubelet 1.26 and later needs containerd 1.6 or later, "
        "and containerd 2 needs kubelet 1.23 or later.",
    ),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="The kubelet and the runtime share no CRI version",
        sees="""After an upgrade of either, the kubelet exits with `CRI v1 runtime API is not implemented` or `unknown
        service runtime.v1alpha2`.""",
        why="CRI moved from v1alpha2 to v1, and each side dropped the old one at another time.",
        rule="""A blocker when the kubelet and the runtime share no CRI version, now or at the target version. Kubelets
        up to 1.22 speak v1alpha2, 1.23 to 1.25 both, and later ones v1; containerd serves v1 from 1.6, and v1alpha2 up
        to 1.7. Dockershim is a blocker for a target of 1.24 or later. A warning when only the containerd on disk, not
        the running one, is unfit, and for 1.38 or later with a runtime that lacks the `RuntimeConfig` call, a
        requirement that is planned and has been put off before.""",
        fix="Manual. The finding says which versions fit.",
    ),
)

DRIVER_MISMATCH = Rule(
    "cgroup.driver_mismatch",
    stage=Stage.SANDBOX,
    bars=Bars.RESTART,
    installer="fails",
    fixers=(REPAIR_CONTAINERD, kubelet.SET_SETTINGS, START_RUNTIME, RESTART_KUBELET),
    advice=Advice(
        "node", "Give the kubelet and the runtime the same driver: systemd, on a host that runs it.", ("restart",)
    ),
    commands=(KUBELET_LOG, RUNTIME_LOG),
    doc=Doc(
        title="The kubelet and the runtime use different cgroup drivers",
        sees="""No pod starts (`expected cgroupsPath to be of format`), or pods restart every few minutes for no
        reason.""",
        why="kubeadm gives the kubelet `systemd`, and containerd's default is `cgroupfs`.",
        rule="""The drivers are compared as the two programs run, and as their files have them. A blocker with the
        kubelet on `cgroupfs` and the runtime on `systemd` (no pod starts), the reverse on cgroup v2 (pods are killed
        again and again), and either under dockershim (the kubelet exits). A warning for the reverse on cgroup v1, and
        when only a file on disk differs. No fault where the kubelet takes the driver from CRI: from 1.31, or 1.28 with
        the gate, on a runtime that tells it, such as containerd 2.""",
        fix="""Keeps the driver under which pods run, and otherwise takes `systemd`: the module `kubelet_config` sets
        `cgroupDriver`, or `containerd_config` sets the default runtime's `SystemdCgroup`. With Docker and CRI-O only
        the kubelet is changed. If the files agree, the side that is out of date is restarted. On cgroup v1 with working
        pods it is manual, after a drain. Consent: `restart` when the side that changes is running and does its job.""",
    ),
)

STATE_DAMAGED = Rule(
    "runtime.state_damaged",
    stage=Stage.SANDBOX,
    bars=Bars.RESTART,
    installer="breaks",
    advice=Advice(
        "manual",
        "Drain the node, stop the kubelet and containerd, move containerd's root folder aside, and reboot. Every "
        "image is then pulled again.",
    ),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="containerd's database or snapshots are damaged",
        sees="containerd panics in `bbolt` or logs `invalid database`; or pods fail on a path under `snapshots`.",
        why="A power cut or a full disk tore a write, or someone deleted files behind containerd's back.",
        rule="""A blocker if containerd serves no CRI, and `meta.db` or the snapshotter's `metadata.db` has no valid
        header, is cut short or has lost its root page; or if a running container's layer is gone from the disk. Damage
        deeper in a file shows only in the log. Nothing is ever deleted.""",
    ),
)

RUNC_UNFIT = Rule(
    "runtime.runc_unfit",
    stage=Stage.SANDBOX,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Install runc again, for this machine's architecture and libseccomp."),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="runc is absent or cannot run",
        sees="""Pods fail with `exec: "runc": executable file not found`, `exec format error` or `symbol lookup
        error`.""",
        why="A change of packages took it away, or brought one for another system.",
        rule="""A blocker if the default runtime's program, looked up on the running containerd's own `PATH` or at
        `BinaryName`, is absent or does not execute. A warning for a runc before 1.0.2, which current kernels' system
        calls trip. Other runtimes show only in the log.""",
    ),
)

SHIM_UNFIT = Rule(
    "runtime.shim_unfit",
    stage=Stage.SANDBOX,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Install the shim that belongs to this containerd, remove stray copies, and restart containerd."
    ),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="containerd's shim is absent, or of another release",
        sees="""Pods fail with `binary not installed "containerd-shim-runc-v2"` or `unsupported shim version`.""",
        why="An upgrade replaced the files under a daemon that still runs, or two installs lie on its `PATH`.",
        rule="""A blocker if the shim is absent, does not execute, or is of a later major release than the running
        daemon. A warning for any other difference of release.""",
    ),
)

PAUSE_MISSING = Rule(
    "runtime.pause_missing",
    stage=Stage.SANDBOX,
    bars=Bars.NOTHING,
    installer="breaks",
    fixers=(PULL_PAUSE,),
    advice=Advice(
        "manual", "Import or pull the image, or point the runtime's sandbox image at a registry that has it."
    ),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="The pause image is absent, and cannot be pulled",
        sees="Every pod fails with `failed to get sandbox image`.",
        why="A clean-up removed it, and the node cannot reach its registry.",
        rule="""While containerd lacks the image, each registry and mirror that it would ask is asked for it, with no
        credential. A blocker if all are unreachable or have no such image. A warning if one might have it, or lies
        behind a proxy; a blocker then too, once a pod fails on it.""",
        fix="""The module `pause_image` pulls it through CRI, unless every registry has already refused.""",
    ),
)

STUCK = Rule(
    "runtime.stuck",
    stage=Stage.SANDBOX,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Find the container or the mount that hangs, with `ps -eo stat,pid,wchan,cmd | grep ^D`, and restart the "
        "runtime.",
    ),
    commands=(STUCK_TASKS, RUNTIME_LOG),
    doc=Doc(
        title="The runtime hangs on some container",
        sees="The node is NotReady with `PLEG is not healthy`.",
        why="The kubelet lists and inspects all containers every second, and one of them does not answer.",
        rule="A blocker when the Node's `Ready` condition says so.",
    ),
)

APPARMOR_MISSING = Rule(
    "runtime.apparmor_missing",
    stage=Stage.SANDBOX,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Install the package apparmor, and restart containerd."),
    commands=(RUNTIME_LOG,),
    doc=Doc(
        title="AppArmor is on, and its parser is not installed",
        sees="""Containers fail with `"apparmor_parser": executable file not found`.""",
        why="Some releases of containerd load their profile whenever the kernel has AppArmor.",
        rule="""A blocker once a container fails on it. Other releases do without the parser, so its absence alone is no
        fault.""",
    ),
)
