"""The saved healthy node, with one topic's facts gathered afresh from a folder; and servers for it on loopback."""

import contextlib
import json
import select
import socket
import socketserver
import ssl
import threading

from ansible_collections.kubeready.node.plugins.module_utils.host.api.kubeconfig_outline import outline_kubeconfig
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import Undecidable
from ansible_collections.kubeready.node.plugins.plugin_utils.node.kubelet.kubeconfig import read_kubeconfig
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from ansible_collections.kubeready.node.plugins.plugin_utils.node.survey import Pending, Survey

from support.nodes import answer, saved_facts
from support.pki import issue

KUBECONFIG = "/etc/kubernetes/kubelet.conf"
BOOTSTRAP = "/etc/kubernetes/bootstrap-kubelet.conf"
ROTATED = "/var/lib/kubelet/pki/kubelet-client-current.pem"
CA = issue("kubernetes", days=(-1000, 2650))


def node_facts(state="running", flags=None, **settings):
    facts = saved_facts()
    kubelet = facts["sections"]["kubelet"]
    kubelet["state"], kubelet["unit"]["age"] = state, 1000
    kubelet["config"]["settings"].update(settings)
    kubelet["config"]["flags"] += [{"name": n, "value": v, "origin": "unit:3"} for n, v in (flags or {}).items()]
    return facts


def joined_facts(host, state="running", bootstrap=True, rotate=True, **settings):
    """As kubeadm sets a kubelet up."""
    flags = {"kubeconfig": KUBECONFIG, **({"bootstrap-kubeconfig": BOOTSTRAP} if bootstrap else {})}
    facts = node_facts(state, flags, rotateCertificates=rotate, **settings)
    outlines = {path: outline_kubeconfig(host, path) for path in flags.values()}
    facts["sections"]["kubelet"]["kubeconfigs"] = {path: read_kubeconfig(each) for path, each in outlines.items()}
    host.programs.setdefault("systemctl", "")
    return facts


def regather(host, facts, *topics):
    """Replace these topics' facts, in one round. Return all that went between node and controller."""
    rounds = []

    def prober(requests):
        rounds.append(json.dumps([requests, [answer(host, request) for request in json.loads(json.dumps(requests))]]))
        return json.loads(rounds[-1])[1]

    def gather(survey):
        for topic in topics:
            facts["sections"].pop(topic.name, None)
            try:
                with contextlib.suppress(Pending):
                    facts["sections"][topic.name] = topic.gather(survey, Node(facts))
            except Undecidable as error:
                facts["unknown"][topic.name] = str(error)

    Survey(prober).complete(gather)
    (only_round,) = rounds
    return only_round


class Servers(contextlib.ExitStack):
    """Each call starts one on loopback and returns its port. `heard` collects the heads of all requests."""

    def __init__(self, host):
        super().__init__()
        self._host = host
        self.heard = []

    def serving(self, handle):
        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError):
                    handle(self.request)

        server = self.enter_context(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.callback(server.shutdown)
        return server.server_address[1]

    def closed(self):
        """Bound, so that nothing else can come to listen there."""
        unused = self.enter_context(socket.socket())
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]

    def silent(self):
        return self.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]

    def api(self, status=200, body="ok", pair=None, client_ca=None):
        """`status` may be a function of the request's head. `client_ca` refuses other clients in the handshake."""
        pair = pair or issue("kube-apiserver", CA, names=("127.0.0.1", "localhost", "api.example"))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._host.put(f"/server-{pair.certificate.serial_number}.pem", pair.both))
        if client_ca:
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(cadata=client_ca.crt)

        def handle(plain):
            # The copy keeps the connection open after a failed handshake, until the client has read the alert.
            with contextlib.suppress(OSError), context.wrap_socket(plain.dup(), server_side=True) as secured:
                while head := self._hear(secured):
                    code = status(head) if callable(status) else status
                    secured.sendall(f"HTTP/1.1 {code} X\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            while plain.recv(4096):
                pass

        return self.serving(handle)

    def proxy(self, to=None, status=200):
        """It leads to one port on loopback, whatever it is asked for."""

        def handle(client):
            self._hear(client)
            client.sendall(f"HTTP/1.1 {status} X\r\n\r\n".encode())
            if to:
                with socket.create_connection(("127.0.0.1", to)) as server:
                    other = {client: server, server: client}
                    while data := (ready := select.select(list(other), [], [])[0][0]).recv(4096):
                        other[ready].sendall(data)

        return self.serving(handle)

    def _hear(self, connection):
        head = connection.recv(8192).decode()
        self.heard += [head] if head else []
        return head
