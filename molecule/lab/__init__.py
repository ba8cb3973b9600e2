"""A QEMU virtual machine with a real kubelet, shared by the Molecule scenarios and the fault tests."""
