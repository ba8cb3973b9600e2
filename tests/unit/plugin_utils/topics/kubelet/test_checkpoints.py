import pytest

CPU, MEMORY = "/var/lib/kubelet/cpu_manager_state", "/var/lib/kubelet/memory_manager_state"
# As real kubelets wrote them.
CPU_NONE = '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}'
CPU_STATIC = '{"policyName":"static","defaultCpuSet":"0-63","checksum":1058907510}'
CPU_STRICT = '{"policyName":"static","defaultCpuSet":"2-15,17-31,34-47,49-63","checksum":4141502832}'
CPU_PINNED = (
    '{"policyName":"static","defaultCpuSet":"0-1,4-7",'
    '"entries":{"de14506d-0408-411f-bbb9-822866b58ae2":{"container-1":"2-3"}},"checksum":3744493798}'
)
MEMORY_NONE = '{"policyName":"None","machineState":{},"checksum":4236770233}'
MEMORY_PINNED = (
    '{"policyName":"Static","machineState":{"0":{"numberOfAssignments":1,"memoryMap":{"hugepages-2Mi":{"total":0,'
    '"systemReserved":0,"allocatable":0,"reserved":0,"free":0},"memory":{"total":1943687168,"systemReserved":104857600,'
    '"allocatable":1838829568,"reserved":67108864,"free":1771720704}},"cells":[0]}},"entries":'
    '{"e89c52e7b7ebb5dbdb4ea43db2bfdcdf":{"main":[{"numaAffinity":[0],"type":"memory","size":67108864}]}},'
    '"checksum":634455971}'
)
STATIC = "cpuManagerPolicy: static\nreservedSystemCPUs: '{}'\n"
STRICT = STATIC.format("0,32,1,33,16,48") + "cpuManagerPolicyOptions: {strict-cpu-reservation: 'true'}\n"


@pytest.mark.parametrize(
    ("path", "content", "config", "online", "fault"),
    [
        (CPU, CPU_NONE, "", "0-1", None),
        (CPU, CPU_PINNED, STATIC.format(0), "0-7", None),
        (CPU, CPU_STRICT, STRICT, "0-63", None),
        (CPU, '{"policyName":"none"}', "", "0-1", None),
        (MEMORY, MEMORY_NONE, "", "0-1", None),
        (CPU, CPU_NONE, STATIC.format(0), "0-1", "was written for the policy none, and cpuManagerPolicy is static"),
        (CPU, CPU_STATIC, "", "0-63", "was written for the policy static, and cpuManagerPolicy is none"),
        (CPU, CPU_STATIC, STATIC.format(0), "0-31", "was written for CPUs 0-63, and now there are 0-31"),
        (CPU, CPU_STATIC, STRICT, "0-63", "was written for CPUs 0-63, and now there are 2-15,17-31,34-47,49-63"),
        (CPU, CPU_PINNED, STATIC.format("0-2"), "0-7", "gives reserved CPUs (2) to containers"),
        (CPU, CPU_STATIC.replace("63", "31"), STATIC.format(0), "0-31", "fails its checksum"),
        (CPU, '{"policyName":"none","entries":[1]}', "", "0-1", "fails its checksum"),
        (CPU, CPU_NONE[:20], "", "0-1", "is cut short or is not JSON"),
        (MEMORY, "\0" * 60, "", "0-1", "is empty"),
        (MEMORY, '{"policyName":"None"}', "", "0-1", "fails its checksum"),
        ("/var/lib/kubelet/dra_manager_state", "", "", "0-1", "is empty"),
        ("/var/lib/kubelet/actuated_pods_state", "{", "", "0-1", "is cut short or is not JSON"),
    ],
)
def test_checkpoints(folder_node, host, path, content, config, online, fault):
    host.put(path, content)
    host.put("/sys/devices/system/cpu/online", online)
    folder_node.configure(config)
    expected = [f"kubelet exits: {path.rpartition('/')[2]} {fault}"] if fault else []
    assert [finding.summary for finding in folder_node.findings()] == expected


@pytest.mark.parametrize(
    ("kilobytes", "reserved", "fault"),
    [
        ([1898132], "100Mi", None),
        ([1898128], "100Mi", "1943687168 bytes on NUMA node 0, which now has 1943683072"),
        ([1898132, 1898132], "100Mi", "NUMA nodes 0, and now there are 0,1"),
        ([1898132], "200Mi", "before reservedMemory changed"),
    ],
)
def test_static_memory(folder_node, host, kilobytes, reserved, fault):
    host.put(MEMORY, MEMORY_PINNED)
    for number, total in enumerate(kilobytes):
        host.put(f"/sys/devices/system/node/node{number}/meminfo", f"Node {number} MemTotal:  {total} kB\n")
    folder_node.configure(
        f"memoryManagerPolicy: Static\nevictionHard: {{memory.available: {reserved}}}\n"
        f"reservedMemory: [{{numaNode: 0, limits: {{memory: {reserved}}}}}]\n"
    )
    assert [fault in finding.summary for finding in folder_node.findings()] == ([True] if fault else [])


def test_the_checksum_of_a_release_that_hashes_otherwise_is_not_judged(folder_node, host):
    folder_node.version = "1.36.2"
    host.put(CPU, CPU_NONE.replace("135", "999"))
    assert folder_node.findings() == []


def test_only_the_unfit_file_is_set_aside_and_it_is_kept(folder_node, host):
    host.put(CPU, CPU_PINNED)
    host.put(MEMORY, MEMORY_NONE)
    (finding,) = folder_node.findings()
    assert (finding.fix.needs, "Drain the node first" in finding.fix.text) == (("kubelet_state",), True)
    before = host.snapshot()
    assert folder_node.fix("kubelet_checkpoints", check_mode=True)["changed"]
    assert host.snapshot() == before

    assert folder_node.fix("kubelet_checkpoints")["changed"]
    assert (host.exists(CPU), host.exists(MEMORY), folder_node.restarts) == (False, True, 0)
    assert CPU_PINNED.encode() in host.snapshot().values()
    assert not folder_node.fix("kubelet_checkpoints")["changed"]


def test_a_running_kubelet_needs_a_restart_that_it_will_survive(folder_node, host):
    folder_node.run()
    host.put(CPU, CPU_STATIC)
    host.put(MEMORY, "")
    assert {finding.fix.needs for finding in folder_node.findings()} == {("kubelet_state", "restart")}
    assert "pass restart" in folder_node.fix("kubelet_checkpoints")["msg"]
    partial = folder_node.fix("kubelet_checkpoints", files=["cpu_manager_state"], restart=True, alone=True)
    assert ("memory_manager_state is empty" in partial["msg"], host.exists(CPU)) == (True, True)
    assert not folder_node.fix("kubelet_checkpoints", restart=True, alone=True)["failed"]
    assert (folder_node.findings(), folder_node.restarts) == ([], 1)
