# Usage: define-lxd-guest.sh NAME ADDRESS
# A privileged guest of LXD, with its default confinement.
name=$1 address=$2
systemctl enable --now --quiet lxd.socket
lxc storage create default dir
lxc init --quiet --empty --storage default "$name" -c security.privileged=true -c boot.autostart=false \
    -c "raw.lxc=lxc.net.0.ipv4.address = $address/24"$'\n'"lxc.net.0.ipv4.gateway = 10.0.3.1"
lxc config device add "$name" eth0 nic nictype=bridged parent=lxcbr0 name=eth0
lxc config device add "$name" usr disk "source=/srv/$name-usr" path=/usr
mv -T "/srv/$name" "/var/lib/lxd/storage-pools/default/containers/$name/rootfs"
