"""What can be wrong with the kubelet's own flags, files and unit, and what fixes it."""

from __future__ import annotations

from ....module_utils.node.service_edit_undo import UNDO
from ...model.command import KUBELET_LOG, KUBELET_UNIT, on_node
from ...model.fixer import Fixer, Phase
from ...model.programs import Program
from ...model.rule import Advice, Bars, Doc, Rule, Stage
from ...node.credentials.reissue import REISSUE
from ...node.fixers import ENABLE_UNIT, RESTART_KUBELET

DROP_FLAGS = Fixer(
    module="kubelet_flags", phase=Phase.KUBELET_FLAGS, impact="kubelet restart", consent=("restart",), undo=UNDO
)
SET_SETTINGS = Fixer(
    module="kubelet_config", phase=Phase.KUBELET_CONFIG, impact="kubelet restart", consent=("restart",), undo=UNDO
)
SET_CHECKPOINTS_ASIDE = Fixer(
    module="kubelet_checkpoints",
    phase=Phase.KUBELET_STATE,
    impact="kubelet restart",
    consent=("kubelet_state", "restart"),
    undo=UNDO,
)

RESTORE = Fixer(
    module="kubelet_restore", phase=Phase.KUBELET_FILES, impact="kubelet restart", consent=("restart",), undo=UNDO
)

FLAG_REMOVED = Rule(
    "kubelet.flag_removed",
    stage=Stage.CONFIGURATION,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(DROP_FLAGS,),
    settled_by_state=True,
    advice=Advice(
        "node", "Remove the flag from kubeadm-flags.env, /etc/default/kubelet or the unit: see `systemctl cat kubelet`."
    ),
    commands=(KUBELET_UNIT,),
    doc=Doc(
        title="A flag that this kubelet does not know",
        sees="After an upgrade, the kubelet exits at once with `unknown flag`.",
        why="Kubernetes removes flags, and the files that pass them outlive an upgrade.",
        rule="""A blocker when the kubelet is given a flag that it does not know, or relies on dockershim from 1.24 on,
        and a warning while it still runs. The installed binary names the first such flag. A table names further ones,
        those of a distribution and those of a target version.""",
        fix="""`kubelet_flags` takes the flag out of the environment file or unit file that passes it, if the installed
        kubelet works the same without it. Otherwise the finding names what replaces it. A misspelled flag, and one in a
        file under `/usr`, is left to you. Consent: `restart` when the kubelet is running.""",
    ),
)

CONFIG_MISSING = Rule(
    "kubelet.config_missing",
    stage=Stage.CONFIGURATION,
    bars=Bars.NOTHING,
    installer="fails",
    settled_by_state=True,
    fixers=(
        RESTORE,
        REISSUE,
    ),
    advice=Advice(
        "manual", "This is normal until `kubeadm init` or `kubeadm join` has run. After that, restore the file."
    ),
    commands=(KUBELET_UNIT,),
    doc=Doc(
        title="A file that the kubelet needs is absent",
        sees="The kubelet exits with `failed to load kubelet config file` or `unable to load client CA file`.",
        why="The installer has not run yet, or a reset or a clean-up took the file.",
        rule="""A blocker when a file that the kubelet needs to start is absent: the file of `--config`, the folder of
        `--config-dir`, a required environment file, the credential provider's file or folder, the kubeconfig, or the
        client CA. A warning while the kubelet still runs. Only `info` on a node that is installed and has not joined
        yet. A node that has joined (it has `/etc/kubernetes/kubelet.conf`) is also blocked if its unit is gone or
        passes no `--kubeconfig`.""",
        fix="""If `remediate` has seen this kubelet work, the module `kubelet_restore` puts that configuration file and
        its drop-ins back, and sets later drop-ins aside, once an audit has found no fault in the copy. The copy is
        `/var/lib/kubeready/kubelet/last_good.json`, for root alone. A lost kubeconfig is written again as for
        `certs.expired`.""",
    ),
)

CONFIG_INVALID = Rule(
    "kubelet.config_invalid",
    stage=Stage.CONFIGURATION,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(RESTORE,),
    advice=Advice("manual", "Correct the setting that the message names, and restart the kubelet."),
    commands=(KUBELET_UNIT, KUBELET_LOG),
    doc=Doc(
        title="The kubelet rejects a setting",
        sees="The kubelet exits with `failed to validate kubelet configuration`, or cannot decode its file.",
        why="It checks every setting as it starts, and each release accepts other ones.",
        rule="""A blocker for what the kubelet rejects as it starts, and a warning while it still runs: broken YAML or
        JSON, a wrong `apiVersion` or `kind`, a wrong type (`cpu: 1`, `"false"`, `7d`), a value that validation refuses
        (`swapBehavior`, ranges, a setting whose gate is off, a taint, a cipher suite, a node-wide sysctl offered to
        pods, reservations above capacity, a static policy with nothing reserved, webhook authentication with no
        kubeconfig), a reserved label, two node addresses of one family, a built-in cloud provider (from 1.26 to 1.31,
        by provider and gate), a malformed flag, a required environment file that is not UTF-8, and an unknown, removed
        or locked feature gate. The installed binary judges its own gates; a table, from 1.21 on, judges those of a
        distribution or a target version. A misspelled or repeated key is a warning, with the key that was likely meant.
        So is a line or an optional environment file that systemd skips, as after `export` or a byte-order mark. Past
        the tables' end, an unknown key or choice is never a blocker. Not judged: `tracing`, `logging` beyond its
        format, and the rarer rules of the kubelet's validation. A kubelet that exits on one of those is still named,
        from its log.""",
        fix="""The last good copy goes back, as for `kubelet.config_missing`. Without one it is manual: the finding
        names the file, the line and the key.""",
    ),
)

CHECKPOINT_INVALID = Rule(
    "kubelet.checkpoint_invalid",
    stage=Stage.MANAGERS,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(SET_CHECKPOINTS_ASIDE,),
    advice=Advice(
        "node", "Drain the node, move the checkpoint file aside, and restart the kubelet.", ("kubelet_state",)
    ),
    commands=(on_node("ls -l {root}/*_state"), KUBELET_LOG),
    doc=Doc(
        title="A resource manager's checkpoint does not fit",
        sees="The kubelet exits with `could not restore state from checkpoint`.",
        why="The policy, the CPUs or the memory changed since the file was written, or a crash damaged it.",
        rule="""A blocker when `cpu_manager_state` or `memory_manager_state` is corrupt, fails its checksum (1.21 to
        1.35), or was written for another policy, set of CPUs, reservation or amount of NUMA memory; also when
        `dra_manager_state`, `allocated_pods_state` or `actuated_pods_state` is empty or not JSON. A warning while the
        kubelet still runs. An absent file is no fault.""",
        fix="""`kubelet_checkpoints` moves the unfit files from the kubelet's root folder into the run's undo folder.
        Pods lose their exclusive CPUs or memory, so the finding says when to drain first. Manual under k3s, RKE2, k0s
        and MicroK8s. Consent: `kubelet_state`; also `restart` when the kubelet is running.""",
    ),
)

NOT_RUNNING = Rule(
    "kubelet.not_running",
    stage=Stage.KUBELET_UP,
    bars=Bars.REBOOT,
    installer="fails",
    fixers=(RESTART_KUBELET, ENABLE_UNIT),
    settled_by_state=True,
    means_down=(Program.KUBELET, Program.K3S),
    hides_faults=True,
    advice=Advice(
        "manual",
        "Read the whole log with `journalctl -u kubelet --no-pager`, or audit the node with kubeready.node.audit.",
    ),
    commands=(KUBELET_LOG,),
    doc=Doc(
        title="The kubelet is down",
        sees="The node is NotReady, and the kubelet's unit has failed, restarts again and again, or is stopped.",
        why="Mostly another finding explains it. If none does, the evidence has the kubelet's last words.",
        rule="""Blocker when a configured kubelet has not finished its start-up (crash-looping, failed, stuck, stopped,
        masked), fails its health check, or has lost its binary. It is the cause only if nothing deeper is found; the
        evidence then has its last fatal lines and what was ruled out. Warning when it is not enabled at boot, still
        runs with files that a fix has replaced, or has only just come up after three or more exits. Unknown while a
        first start is under 90 seconds old. No fault on a node that has no kubelet yet, or whose kubelet waits for
        kubeadm.""",
        fix="""`service` unmasks, enables and starts it, and waits until it is up. It is held back while a fault remains
        that would make the kubelet exit. Consent: `restart` when the kubelet runs, or someone stopped or masked it.""",
    ),
)

PANICS = Rule(
    "kubelet.panics",
    stage=Stage.CONTAINER_MANAGER,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Check the program against its package (`dpkg -V`, `rpm -V`), and install the latest patch release. The "
        "trace's first lines name the part.",
    ),
    commands=(on_node("journalctl --no-pager -u {kubelet} | grep -A 20 -E 'panic|fatal error' | tail -n 40"),),
    doc=Doc(
        title="The kubelet crashes",
        sees="`panic:` or `SIGSEGV` with a Go trace, and exit status 2.",
        why="It has met a bug, or its program is damaged.",
        rule="Raised from a log: by `explain`, and by an audit for a unit that is down or a pod that fails.",
    ),
)
