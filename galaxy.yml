---
namespace: kubeready
name: node
version: 1.1.0
readme: README.md
description: Names why a kubelet will not start, now or after a reboot or upgrade, and fixes it safely.
authors:
  - The kubeready.node maintainers
license:
  - GPL-3.0-or-later
tags: [kubernetes, kubelet, containerd, linux, infrastructure]
build_ignore:
  - .*
  - "*.tar.gz"
  - "*/__pycache__"
  - Makefile
  - ansible.cfg
  - bench
  - command
  - dist
  - molecule
  - pyproject.toml
  - requirements-dev.txt
  - tests
  - tools
