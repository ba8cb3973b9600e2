# There is no registry, so the image also takes the name that this containerd pulls by default.
ctr -n k8s.io images import /usr/share/pod-image.tar
default_name=$(containerd config default | sed -nE "s/^ *sandbox(_image)? = [\"'](.+)[\"']$/\2/p")
ctr -n k8s.io images tag --force localhost/busybox:lab "$default_name"
