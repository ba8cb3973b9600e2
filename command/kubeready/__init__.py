"""The command `kubeready`: a thin front to the collection's playbooks and engine."""
