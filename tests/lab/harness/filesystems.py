"""Scripts that move the kubelet's folder to a filesystem of its own."""

BTRFS_WITHOUT_NODE = """
systemctl stop kubelet
truncate -s 200M /pool.img; mkfs.btrfs -q /pool.img; mkdir /pool; mount -o loop /pool.img /pool
btrfs subvolume create /pool/kubelet; rm /dev/loop0
echo KUBELET_EXTRA_ARGS=--root-dir=/pool/kubelet > /etc/default/kubelet
"""


def kubelet_folder_on(mount_arguments: str) -> str:
    """The folder is /pool."""
    return f"""
systemctl stop kubelet
mkdir /pool; mount {mount_arguments} /pool
echo KUBELET_EXTRA_ARGS=--root-dir=/pool > /etc/default/kubelet
"""
