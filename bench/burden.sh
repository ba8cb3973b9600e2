# Gives the node 1 GB of the kubelet's journal, and 250 pod folders with 20 mounts each.
mkdir -p /var/log/journal /etc/systemd/journald.conf.d
printf '[Journal]\nCompress=no\nRateLimitBurst=0\nSystemMaxUse=4G\nSystemMaxFileSize=1G\n' \
    > /etc/systemd/journald.conf.d/bench.conf
systemctl restart systemd-journald
journalctl --flush
# A file keeps the compression that it began with.
journalctl --rotate

# In the kubelet's cgroup, lines count as its own.
as_kubelet() (
    echo $BASHPID > /sys/fs/cgroup/system.slice/kubelet.service/cgroup.procs
    python3 -c "for n in range($1): print('I1225 00:00:00.000000 1 bench.go:1]', n, 'x' * $2)" |
        systemd-cat --identifier=kubelet
    journalctl --sync
)
# Writing it all would take the emulated CPU a long time, so one file is written and then copied.
as_kubelet 4000 32000
journalctl --rotate
largest=$(ls -S /var/log/journal/*/system@*.journal | head -1)
until (($(du -sm /var/log/journal | cut -f1) >= 1000)); do
    copies=$((copies + 1))
    cp "$largest" "${largest%-*}-$(printf %016x $copies).journal"
done
as_kubelet 10000 200

# systemd reads the whole mount table after each change, so the pods are laid out aside and bound in at once.
# Until then the kubelet would take their folders for empty, and remove them.
systemctl kill --kill-whom=main --signal=STOP kubelet
python3 - <<'PYTHON'
import ctypes, os, uuid

NEW_NAMESPACE, OPEN_TREE, MOVE_MOUNT, CWD, CLONE_RECURSIVELY, FROM_DESCRIPTOR = 0x20000, 428, 429, -100, 0x8001, 4
libc = ctypes.CDLL(None)
own = os.open("/proc/self/ns/mnt", os.O_RDONLY)
assert libc.unshare(NEW_NAMESPACE) == 0
os.system("mount --make-rprivate /")
pods = "/var/lib/kubelet/pods"
for _ in range(250):
    pod = f"{pods}/{uuid.uuid4()}/volumes/bench~tmpfs"
    for number in range(20):
        os.makedirs(f"{pod}/{number}")
        assert libc.mount(b"tmpfs", f"{pod}/{number}".encode(), b"tmpfs", 0, None) == 0
tree = libc.syscall(OPEN_TREE, CWD, pods.encode(), CLONE_RECURSIVELY)
assert libc.setns(own, NEW_NAMESPACE) == 0
assert libc.syscall(MOVE_MOUNT, tree, b"", CWD, pods.encode(), FROM_DESCRIPTOR) == 0
PYTHON
systemctl kill --kill-whom=main --signal=CONT kubelet
until systemctl is-active --quiet kubelet; do sleep 5; done
sleep 30
du -sm /var/log/journal; wc -l /proc/self/mountinfo
(($(du -sm /var/log/journal | cut -f1) >= 1000 && $(wc -l < /proc/self/mountinfo) > 5000))
