# Usage: define-lxc-guest.sh NAME ADDRESS
# A privileged guest of plain LXC, with its default confinement.
name=$1 address=$2
mkdir -p "/var/lib/lxc/$name"
cat > "/var/lib/lxc/$name/config" <<CONFIG
lxc.include = /usr/share/lxc/config/common.conf
lxc.uts.name = $name
lxc.rootfs.path = dir:/srv/$name
lxc.mount.entry = /srv/$name-usr usr none bind 0 0
lxc.net.0.type = veth
lxc.net.0.link = lxcbr0
lxc.net.0.flags = up
lxc.net.0.ipv4.address = $address/24
lxc.net.0.ipv4.gateway = 10.0.3.1
CONFIG
