#!/bin/sh
# Faults of a node that has its own kernel. Each would outlast a reboot.
set -e
fallocate -l 64M /swap.img
chmod 600 /swap.img
mkswap /swap.img
echo '/swap.img none swap sw 0 0' >> /etc/fstab

sed -i /br_netfilter/d /etc/modules-load.d/kubernetes.conf
modprobe -r br_netfilter

# The kernel creates /dev/kmsg at each boot, which would hide a fix that does not last.
cat > /etc/systemd/system/lose-kmsg.service <<UNIT
[Unit]
DefaultDependencies=no
Before=systemd-tmpfiles-setup-dev.service systemd-udevd.service
[Service]
Type=oneshot
ExecStart=/bin/rm /dev/kmsg
[Install]
WantedBy=sysinit.target
UNIT
systemctl enable lose-kmsg
swapon --all
