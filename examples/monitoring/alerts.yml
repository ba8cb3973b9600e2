---
groups:
  - name: kubeready
    rules:
      - alert: KubereadyNodeBlocked
        expr: kubeready_finding{cause="true"} == 1
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.host }} cannot run pods: {{ $labels.id }}"

      - alert: KubereadyRebootUnsafe
        expr: max by (host) (kubeready_reboot_safe == 0 or kubeready_host_status{status="ready"} == 0)
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.host }} might not come back from a reboot"

      - alert: KubereadyNodeUnchecked
        expr: max by (host) (kubeready_host_status{status=~"unknown|unreachable"}) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.host }} cannot be checked in full"

      - alert: KubereadyCertificateEnds
        expr: (kubeready_certificate_expiry_timestamp_seconds - time()) / 86400 < 21
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.certificate }} on {{ $labels.host }} has {{ printf "%.0f" $value }} days left'

      - alert: KubereadyAuditStale
        expr: time() - min(kubeready_audit_timestamp_seconds) > 2 * 3600 or absent(kubeready_audit_timestamp_seconds)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The last audit is over two hours old, or there is none
