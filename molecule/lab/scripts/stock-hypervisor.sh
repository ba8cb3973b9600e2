# Makes the VM a hypervisor that nobody has prepared for Kubernetes, and that stays so through a reboot.
systemctl disable --now --quiet kubelet containerd
rm /etc/modules-load.d/kubernetes.conf /etc/sysctl.d/90-kubernetes.conf
modprobe -r br_netfilter
sysctl -qw vm.overcommit_memory=0 kernel.panic=0 kernel.panic_on_oops=0 net.ipv4.ip_forward=0 \
    fs.inotify.max_user_instances=128
mkswap --quiet /dev/vda2
echo '/dev/vda2 none swap sw 0 0' >> /etc/fstab
swapon --all

printf '[NetDev]\nName=lxcbr0\nKind=bridge\n' > /etc/systemd/network/lxcbr0.netdev
printf '[Match]\nName=lxcbr0\n[Network]\nAddress=10.0.3.1/24\nConfigureWithoutCarrier=yes\n' \
    > /etc/systemd/network/lxcbr0.network
networkctl reload
until ip address show lxcbr0 2> /dev/null | grep -q 10.0.3.1; do sleep 0.2; done
