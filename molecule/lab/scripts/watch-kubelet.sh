# Usage: watch-kubelet.sh SECONDS
# Follows the current or next start of the kubelet. Prints up, exited or stuck, then the log of that start.
deadline=$((SECONDS + $1))

read_unit() { eval "$(systemctl show kubelet -p MainPID -p InvocationID)"; }

# The device manager's socket is the last thing that the kubelet opens while starting.
started_up() { [[ $(< /proc/net/unix) == *device-plugins/kubelet.sock* ]]; }

outcome=stuck
read_unit
while ((MainPID == 0 && SECONDS < deadline)); do
    sleep 0.3
    read_unit
done
while ((MainPID != 0 && SECONDS < deadline)); do
    if [[ ! -e /proc/$MainPID ]]; then outcome=exited && break; fi
    if started_up; then outcome=up && break; fi
    sleep 0.3
done
echo "$outcome"
journalctl --sync
journalctl --quiet --all --output=cat "_SYSTEMD_INVOCATION_ID=$InvocationID"
