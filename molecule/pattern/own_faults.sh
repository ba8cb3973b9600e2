#!/bin/sh
# Faults that any node can have and mend by itself, also a guest. Each would outlast a reboot.
set -e
rm /dev/kmsg
sed -i '/^version/a disabled_plugins = ["io.containerd.grpc.v1.cri"]' /etc/containerd/config.toml
sed -i 's/ip_forward = 1/ip_forward = 0/' /etc/sysctl.d/90-kubernetes.conf
sysctl net.ipv4.ip_forward=0
systemctl restart containerd
touch /run/before-reboot
