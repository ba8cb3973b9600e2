#!/bin/bash
# Usage: assemble.sh DISK PUBLIC_KEY ARCHIVE...
# Works on plain files only: no loop device and no mount on the machine that builds.
set -euo pipefail
umask 022
export PATH=$PATH:/usr/sbin:/sbin
disk=$1 public_key=$2
shift 2
recipe=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
root=$scratch/root
root_uuid=6c616200-0000-4000-8000-000000000001
bios_sector=2048 spare_sector=4096 root_sector=266240 root_mib=8192

in_root() { chroot "$root" "$@"; }

configure_node() {
    cp -r --no-preserve=all "$recipe/files/." "$root"
    cp "$recipe/sitecustomize.py" "$root"/etc/python3.*/
    echo "UUID=$root_uuid / ext4 defaults,noatime 0 0" > "$root/etc/fstab"
    mkdir -p "$root/opt/cni" "$root/etc/kubernetes/manifests"
    ln -s /usr/lib/cni "$root/opt/cni/bin"
    rm -f "$root"/etc/apt/sources.list.d/* "$root"/etc/ssh/ssh_host_{rsa,ecdsa}_key*
    in_root chown -R root:root /usr/bin/kubelet /srv/apt
    in_root apt-get -qq update
    in_root useradd --create-home --shell /bin/bash --password '*' tester
    in_root useradd --create-home --shell /bin/bash --password '*' --groups sudo admin
    echo 'admin ALL=(ALL) NOPASSWD: ALL' > "$root/etc/sudoers.d/admin"
    echo "$public_key" > "$root/etc/ssh/authorized_keys"
    in_root systemctl --quiet --root=/ enable kubelet containerd
    if [[ -e $root/usr/bin/lxc-start ]]; then
        in_root systemctl --quiet --root=/ disable docker.service docker.socket lxc lxc-net lxc-monitord lxcfs
        in_root systemctl --quiet --root=/ disable lxd.service lxd.socket lxd-containers.service
    fi
    # A newer sshd shuts out whoever keeps knocking while it boots.
    if grep -qi PerSourcePenalties "$root/usr/sbin/sshd"; then
        echo 'PerSourcePenalties no' >> "$root/etc/ssh/sshd_config.d/lab.conf"
    fi
    in_root systemctl --quiet --root=/ mask getty.target apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer \
        e2scrub_all.timer e2scrub_reap.service fstrim.timer systemd-tmpfiles-clean.timer systemd-logind.service \
        modprobe@{configfs,dm_mod,drm,efi_pstore,fuse}.service sys-kernel-{config,debug,tracing}.mount \
        dev-hugepages.mount systemd-{binfmt,pstore,random-seed,sysusers}.service proc-sys-fs-binfmt_misc.automount
}

# One layer with busybox serves as the sandbox image and as the workload.
build_pod_image() {
    local work=$scratch/pod
    mkdir -p "$work/layer/bin"
    cp "$root/bin/busybox" "$work/layer/bin"
    for applet in sh sleep cat ip; do ln -s busybox "$work/layer/bin/$applet"; done
    tar -C "$work/layer" -cf "$work/layer.tar" bin
    cat > "$work/config.json" <<JSON
{"architecture": "amd64", "os": "linux", "config": {"Cmd": ["/bin/sh", "-c", "trap exit TERM; sleep 2147483647 & wait"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum "$work/layer.tar" | cut -d' ' -f1)"]}}
JSON
    echo '[{"Config": "config.json", "RepoTags": ["localhost/busybox:lab"], "Layers": ["layer.tar"]}]' \
        > "$work/manifest.json"
    tar -C "$work" -cf "$root/usr/share/pod-image.tar" manifest.json config.json layer.tar
}

# LXC and Docker guests borrow the VM's /usr read-only, so that they start without unpacking a whole system.
build_guest_archive() {
    tar -C "$root" -cf "$scratch/guest.tar" --exclude='./usr/*' --exclude='./boot/*' --exclude='./srv/*' \
        --exclude='./dev/*' --exclude='./var/cache/*' --exclude=./var/lib/dpkg/info --exclude=./etc/fstab \
        --exclude=./etc/ssl/certs --exclude='./etc/modules-load.d/*' .
    mv "$scratch/guest.tar" "$root/srv/guest.tar"
}

# Debian's initrd would add seconds to every emulated boot. This one only mounts the root partition.
build_initrd() {
    local work=$scratch/initrd
    mkdir -p "$work"/{bin,dev,root}
    cp "$root/bin/busybox" "$work/bin"
    {
        echo '#!/bin/busybox sh'
        for module in $(in_root modprobe -S "$kernel" --show-depends -a virtio_pci virtio_blk |
            awk '$1 == "insmod" && !seen[$2]++ {print $2}'); do
            xz --decompress --force --stdout "$root$module" > "$work/$(basename "$module" .xz)"
            echo "/bin/busybox insmod /$(basename "$module" .xz)"
        done
        echo '/bin/busybox mount -t devtmpfs dev /dev'
        echo '/bin/busybox mount -t ext4 /dev/vda3 /root'
        echo 'exec /bin/busybox switch_root /root /sbin/init'
    } > "$work/init"
    chmod +x "$work/init"
    (cd "$work" && find . | cpio --quiet -o -H newc) > "$root/boot/initrd.img-$kernel"
}

# update-grub needs the running VM, and replaces this grub.cfg there when a test calls it.
prepare_grub() {
    mkdir -p "$root/boot/grub"
    cp -r "$root/usr/lib/grub/i386-pc" "$root/boot/grub"
    in_root grub-mkimage -O i386-pc -p '(,gpt3)/boot/grub' -o /boot/grub/i386-pc/core.img biosdisk part_gpt ext2
    # shellcheck disable=SC1091
    source "$root/etc/default/grub"
    cat > "$root/boot/grub/grub.cfg" <<CFG
set timeout=0
menuentry 'Debian GNU/Linux' {
	linux /boot/vmlinuz-$kernel root=UUID=$root_uuid ro $GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT
	initrd /boot/initrd.img-$kernel
}
CFG
}

write_at() { dd of="$disk" bs=1 seek="$1" conv=notrunc status=none; }
write_sector_number_at() { printf '%b' "$(printf '\\x%02x\\x%02x' $(($2 % 256)) $(($2 / 256)))" | write_at "$1"; }

write_disk() {
    truncate -s $((root_sector * 512 + (root_mib + 1) * 1048576)) "$disk"
    sfdisk --quiet --no-tell-kernel "$disk" <<TABLE
label: gpt
start=$bios_sector, size=$((spare_sector - bios_sector)), type=21686148-6449-6E6F-744E-656564454649, name=bios
start=$spare_sector, size=$((root_sector - spare_sector)), type=linux, name=spare
start=$root_sector, size=${root_mib}MiB, type=linux, name=root
TABLE
    mke2fs -q -F -t ext4 -U "$root_uuid" -d "$root" \
        -E "offset=$((root_sector * 512)),nodiscard,lazy_itable_init=0,lazy_journal_init=1" -N 131072 "$disk" "${root_mib}M"
    # What grub-install does: the MBR points at core.img's first sector, and that one at the rest.
    head -c 440 "$root/boot/grub/i386-pc/boot.img" | write_at 0
    write_at $((bios_sector * 512)) < "$root/boot/grub/i386-pc/core.img"
    write_sector_number_at $((0x5c)) "$bios_sector"
    write_sector_number_at $((bios_sector * 512 + 0x1f4)) $((bios_sector + 1))
}

mkdir "$root"
for archive in "$@"; do tar -C "$root" --numeric-owner -xpf "$archive"; done
kernel=$(ls "$root/usr/lib/modules")
configure_node
build_pod_image
build_guest_archive
in_root systemctl --quiet --root=/ enable systemd-networkd.service
in_root systemctl --quiet --root=/ disable systemd-networkd-wait-online.service
tr -d - < /proc/sys/kernel/random/uuid > "$root/etc/machine-id"
build_initrd
prepare_grub
write_disk
