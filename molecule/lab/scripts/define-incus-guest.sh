# Usage: define-incus-guest.sh NAME ADDRESS
# A privileged guest of Incus, with its default confinement.
mkdir -p /var/lib/lxcfs /var/lib/incus /var/log/incus /var/cache/incus
systemctl start lxcfs incus.socket
incus storage create default dir
printf -v network 'lxc.net.0.ipv4.address = %s/24\nlxc.net.0.ipv4.gateway = 10.0.3.1' "$2"
incus create "$1" --quiet --empty --storage default --network lxcbr0 -c security.privileged=true -c "raw.lxc=$network"
incus config device add "$1" usr disk "source=/srv/$1-usr" path=/usr
mv -T "/srv/$1" "/var/lib/incus/storage-pools/default/containers/$1/rootfs"
