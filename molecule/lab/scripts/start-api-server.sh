# Needs etcd, kube-apiserver, /root/ca.crt and /root/api.pem. No controller runs, so no service account would be made.
systemd-run --unit etcd etcd --data-dir /run/etcd
systemd-run --unit api kube-apiserver --etcd-servers http://127.0.0.1:2379 --client-ca-file /root/ca.crt \
    --tls-cert-file /root/api.pem --tls-private-key-file /root/api.pem --advertise-address 10.0.2.15 \
    --service-account-key-file /root/api.pem --service-account-signing-key-file /root/api.pem \
    --authorization-mode Node,RBAC --service-account-issuer lab --service-cluster-ip-range 10.96.0.0/24 \
    --disable-admission-plugins ServiceAccount
until curl -sf --cacert /root/ca.crt https://10.0.2.15:6443/readyz; do
    ((SECONDS < 400))
    sleep 2
done
