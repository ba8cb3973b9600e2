# A privileged guest with LXC's default confinement, except that it may open the kernel's log.
mkdir -p /var/lib/lxc/lxc-node
cat > /var/lib/lxc/lxc-node/config <<CONFIG
lxc.include = /usr/share/lxc/config/common.conf
lxc.uts.name = lxc-node
lxc.rootfs.path = dir:/srv/lxc-node
lxc.mount.entry = /usr usr none bind,ro 0 0
lxc.net.0.type = veth
lxc.net.0.link = lxcbr0
lxc.net.0.flags = up
lxc.net.0.ipv4.address = 10.0.3.2/24
lxc.net.0.ipv4.gateway = 10.0.3.1
lxc.cgroup2.devices.allow = c 1:11 rwm
CONFIG
lxc-start lxc-node
