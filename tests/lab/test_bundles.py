"""collect, replay and reboot_check on the real node."""

import tarfile

from harness import Node
from harness.faults import CONTAINERD_CONFIG, DISABLE_CRI, swap_file

PLANT = f"""
cat >> {CONTAINERD_CONFIG} <<'END'
[plugins."io.containerd.grpc.v1.cri".registry.configs."registry.example.test".auth]
  password = "s3cret-registry"
END
mkdir -p /etc/systemd/system/kubelet.service.d
cat > /etc/systemd/system/kubelet.service.d/proxy.conf <<'END'
[Service]
Environment=HTTPS_PROXY=http://me:s3cret-proxy@127.0.0.1:3128
ExecStartPre=/bin/sh -c 'printenv HTTPS_PROXY; sleep 1'
END
systemctl daemon-reload
{DISABLE_CRI}
systemctl restart containerd kubelet
"""
# A second kernel, with the files of the first but for one module, which GRUB is to take.
NEXT_KERNEL = """
old=$(uname -r) new=6.99.0-1-cloud-amd64
for file in vmlinuz initrd.img config; do ln /boot/$file-$old /boot/$file-$new; done
mkdir /lib/modules/$new; cp /lib/modules/$old/modules.builtin /lib/modules/$new
grep -v /br_netfilter.ko /lib/modules/$old/modules.dep > /lib/modules/$new/modules.dep
sed -i "s/$old/$new/" /boot/grub/grub.cfg
"""


def test_a_bundle_gives_the_same_verdict_and_no_secret(node: Node) -> None:
    node.sh(PLANT)
    assert not node.kubelet_outcome().up
    assert node.succeeds("journalctl --all -u kubelet | grep -c s3cret-proxy")
    bundles = node.scratch / "bundles"
    collected = node.playbook("kubeready.node.collect", f"--limit={node.name}", kubeready_bundle_dir=str(bundles))
    assert (collected.exit_code, collected.changed, collected.cause) == (0, 0, "runtime.cri_disabled")

    with tarfile.open(bundles / f"{node.name}.tar.gz") as archive:
        archive.extractall(bundles / "unpacked")
    journal = (bundles / "unpacked/logs/journal.log").read_text()
    assert all(text in journal for text in ("unknown service runtime.v1.RuntimeService", "********@127.0.0.1:3128"))
    lines = [line for path in bundles.glob("unpacked/**/*.*") for line in path.read_text().splitlines()]
    assert [line for line in lines if "s3cret" in line] == []

    replayed = node.playbook("kubeready.node.replay", kubeready_bundle_dir=str(bundles))
    verdicts = [
        (run.cause, run.report["passed"], [(each["id"], each["summary"]) for each in run.report["findings"]])
        for run in (collected, replayed)
    ]
    assert verdicts[0] == verdicts[1]


def test_reboot_check_judges_the_next_boot(node: Node) -> None:
    healthy = node.playbook("kubeready.node.reboot_check", f"--limit={node.name}")
    assert (healthy.exit_code, healthy.changed, healthy.ids()) == (0, 0, set())
    assert healthy.report["node"]["next_kernel"] == node.sh("uname -r").strip()

    node.sh(
        f"{swap_file()}printf '/swap.img none swap sw\\nUUID=1234 /data ext4 defaults\\n' >> /etc/fstab{NEXT_KERNEL}"
    )
    doomed = node.role("reboot_check")
    assert (doomed.exit_code, doomed.report["reboot_check"], doomed.cause) == (2, "stop", None)
    assert doomed.ids("blocker") == {"swap.active", "boot.device_missing", "boot.kernel_lacks"}
    assert doomed.finding("boot.kernel_lacks")["summary"].endswith("6.99.0-1-cloud-amd64, lacks br_netfilter")
