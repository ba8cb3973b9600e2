# A privileged systemd container. Docker would hand it /dev/kmsg at each start, so the entry point takes that away.
systemctl start docker
tar -C /srv/docker-node -c . | docker import - docker-node
docker run --detach --name docker-node --hostname docker-node --privileged --cgroupns private --restart always \
    --env container=docker --tmpfs /run --tmpfs /tmp --volume /usr:/usr:ro --volume /var/lib/containerd \
    docker-node sh -c 'rm /dev/kmsg; exec /sbin/init'
