# Usage: start-pod.sh NAME SECONDS
# Succeeds once containerd runs the container of a new static pod.
name=$1 deadline=$((SECONDS + $2))
manifest=/etc/kubernetes/manifests/$name.yaml

# The kubelet skips files that start with a dot, so it never sees half a manifest.
cat > /etc/kubernetes/manifests/.new <<YAML
apiVersion: v1
kind: Pod
metadata: {name: $name}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - {name: main, image: "localhost/busybox:lab", imagePullPolicy: Never}
YAML
mv /etc/kubernetes/manifests/.new "$manifest"

shopt -s nullglob
while ((SECONDS < deadline)); do
    # The kubelet links a container's log, under the container's id, once it has started it.
    for link in /var/log/containers/"$name"-*_main-*.log; do
        id=${link##*-}
        if [[ $(ctr -n k8s.io tasks list) =~ ${id%.log}\ +[0-9]+\ +RUNNING ]]; then exit 0; fi
    done
    sleep 0.4
done
rm "$manifest"
echo "pod $name did not start" >&2
journalctl --quiet --unit kubelet --lines 25 --output=cat >&2
exit 1
