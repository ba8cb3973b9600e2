"""What can be wrong with a control plane on this very node."""

from __future__ import annotations

from ...model.command import log_of_pod, on_node
from ...model.programs import Program
from ...model.rule import Advice, Bars, Doc, Rule, Stage

MANIFEST_INVALID = Rule(
    "control_plane.manifest_invalid",
    stage=Stage.CONTROL_PLANE,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Correct the manifest, or write it again with `kubeadm init phase control-plane`. Keep copies outside the "
        "folder.",
    ),
    commands=(on_node("journalctl --no-pager -u {kubelet} | grep -i manifest | tail"),),
    doc=Doc(
        title="A static pod's manifest is broken, absent or there twice",
        sees="A part of the control plane is gone, with no container to read a log from.",
        why="The kubelet drops a pod whose file it cannot parse, and reads every file in the folder, backups too.",
        rule="""A blocker for a file of etcd, the API server, the controller manager or the scheduler that is no valid
        Pod, and for one that kubeadm wrote and that is gone. A warning for any other invalid file, and for two files
        with one pod's name.""",
    ),
)

ETCD_FULL = Rule(
    "etcd.full",
    stage=Stage.CONTROL_PLANE,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Compact etcd's history, defragment each member and run `etcdctl alarm disarm`; or raise "
        "--quota-backend-bytes.",
    ),
    commands=(log_of_pod("etcd"),),
    doc=Doc(
        title="etcd is out of quota",
        sees="Every write fails with `mvcc: database space exceeded`.",
        why="Past its quota etcd raises an alarm, and takes no write until someone disarms it.",
        rule="""A blocker if the member is unhealthy and its size is within a tenth of its quota, or it names the alarm.
        A warning from 80% of the quota. Read from port 2381, which kubeadm opens.""",
    ),
)

ETCD_SLOW_DISK = Rule(
    "etcd.slow_disk",
    stage=Stage.CONTROL_PLANE,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Move etcd's data to an SSD of its own, or stop what else loads that disk."),
    commands=(on_node("cat /proc/pressure/io"), log_of_pod("etcd")),
    doc=Doc(
        title="etcd's disk is too slow",
        sees="The API server times out, leaders change, and etcd logs `slow fdatasync`.",
        why="etcd syncs each write to disk before it answers.",
        rule="""A warning if etcd's static pod has logged a sync of over a second twice in five minutes, or one of five
        seconds. A blocker if etcd or the API server also fails.""",
    ),
)

ETCD_DOWN = Rule(
    "etcd.down",
    stage=Stage.CONTROL_PLANE,
    bars=Bars.NOTHING,
    installer="breaks",
    means_down=(Program.ETCD,),
    advice=Advice(
        "manual",
        "Act on etcd's last words. If it has no leader, bring the other members back. Never delete its data without"
        " a snapshot.",
    ),
    commands=(log_of_pod("etcd"),),
    doc=Doc(
        title="This node's etcd member is down",
        sees="`kubectl` hangs or is refused, and the API server keeps restarting.",
        why="The API server keeps all that it knows in etcd.",
        rule="""A blocker if a manifest or an enabled unit starts etcd here, and it keeps exiting, does not listen, or
        calls itself unhealthy.""",
    ),
)

DOWN = Rule(
    "control_plane.down",
    stage=Stage.CONTROL_PLANE,
    bars=Bars.NOTHING,
    installer="fails",
    means_down=(
        Program.API_SERVER,
        Program.CONTROLLERS,
        Program.SCHEDULER,
    ),
    is_symptom=True,
    advice=Advice("manual", "Act on the pod's last words. Its log is under /var/log/pods."),
    commands=(log_of_pod("kube-apiserver"),),
    doc=Doc(
        title="A pod of the control plane is dead or keeps exiting",
        sees="`kubectl` is refused, or pods stay `Pending`, or deployments make no pods.",
        why="""This is a symptom. It is the cause only where no other finding explains it, and then quotes the pod's
        last words.""",
        rule="""A blocker if a static pod of the API server, the controller manager or the scheduler has no running
        container, or has been restarted twice and runs for less than a minute after a run that was as short. `unknown`
        for a pod that has no container yet in a kubelet's first 90 seconds. On a distribution's server, a blocker if
        `/readyz` fails; `unknown` if neither that nor etcd tells, or if it has no kubelet and another unit may.""",
    ),
)

ETCD_MEMBERSHIP = Rule(
    "etcd.wrong_member",
    stage=Stage.CONTROL_PLANE,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Give the node its old address back. Else remove its member on another one, and add it again. A lone k3s or"
        " RKE2 server takes `server --cluster-reset`.",
    ),
    commands=(on_node("ip -brief address"), log_of_pod("etcd")),
    doc=Doc(
        title="etcd's members are not what this node thinks",
        sees="`not a member of the etcd cluster`, `cluster ID mismatch`, or `has already been bootstrapped`.",
        why="The node's address or name has changed, or its member or its data was removed.",
        rule="Raised from a log: by `explain`, and by an audit for a unit that is down or a pod that fails.",
    ),
)
