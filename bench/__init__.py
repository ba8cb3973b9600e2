"""Measures the collection beside plain Ansible. See docs/performance.md."""
