"""Where the tables of flags, gates, keys, containerd's rules and Kubespray's defaults end. Raise these together."""

from __future__ import annotations

from .version import Version

NEWEST_KUBERNETES = Version(1, 36)
# The Kubespray that installs that release, and the containerd that it installs beside it.
NEWEST_KUBESPRAY = Version(2, 32)
NEWEST_CONTAINERD = Version(2, 3)
