# The kernel's state, without the counters that move by themselves.
cut -d' ' -f1 /proc/modules | sort
cut -d' ' -f1 /proc/swaps
sysctl vm.overcommit_memory vm.panic_on_oom kernel.panic kernel.panic_on_oops kernel.keys fs.inotify net.ipv4.ip_forward
grep -rs . /proc/sys/net/bridge || echo 'no bridge sysctls'
stat -c '%n %F %t:%T' /dev/kmsg 2>&1 || echo 'no kmsg'
