---
kubelet_says: unknown service runtime.v1.RuntimeService
cause: runtime.cri_disabled
findings: [runtime.cri_disabled, kmsg.missing, sysctl.network]
