"""A broker whose traffic with each node can be held up or lost."""

import socket
import struct
import threading
from contextlib import suppress

from e2e.schemas_topic import QUICK_BROKER

from tools.kafka import HOST, Broker, free_ports
from tools.registry import PATIENCE_SECONDS

PRODUCE, FETCH, LIST_OFFSETS, END_TRANSACTION = 0, 1, 2, 26  # Kafka's numbers for its requests.
EVERYTHING = range(1000)


def _frames(connection):
    with suppress(OSError), connection.makefile("rb") as stream:
        while len(head := stream.read(4)) == 4:
            yield head + stream.read(struct.unpack(">i", head)[0])


def _shut(connection, how=socket.SHUT_RDWR):
    with suppress(OSError):
        connection.shutdown(how)


class Gate:
    """A proxy. A request that it holds arrives on release even if its sender has gone."""

    def __init__(self, broker_port):
        self._broker_port = broker_port
        self._listener = socket.create_server((HOST, 0))
        self.address = f"{HOST}:{self._listener.getsockname()[1]}"
        self._changed = threading.Condition()
        self._held, self._waiting, self._delivers = (), 0, True
        self._reply_to_lose = None
        self.lost_replies = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def hold(self, *requests):
        with self._changed:
            self._held, self._delivers = requests, True

    def cut(self):
        self.hold(*EVERYTHING)

    def await_held(self):
        with self._changed:
            assert self._changed.wait_for(lambda: self._waiting, PATIENCE_SECONDS)

    def release(self, deliver=True):
        with self._changed:
            self._held, self._delivers = (), deliver
            self._changed.notify_all()
            assert self._changed.wait_for(lambda: not self._waiting, PATIENCE_SECONDS)

    def lose_reply(self, request):
        """The broker carries out the next such request, and then the connection breaks."""
        self._reply_to_lose = request

    def close(self):
        self.release(deliver=False)
        _shut(self._listener)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        with suppress(OSError), client, socket.create_connection((HOST, self._broker_port)) as up:
            for end in (client, up):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            doomed = set()
            replies = threading.Thread(target=self._answer, args=(up, client, doomed), daemon=True)
            replies.start()
            for frame in _frames(client):
                request, _, number = struct.unpack_from(">hhi", frame, 4)
                if not self._passes(request):
                    break
                if request == self._reply_to_lose:
                    self._reply_to_lose = None
                    doomed.add(number)
                up.sendall(frame)
            _shut(up, socket.SHUT_WR)
            replies.join()

    def _passes(self, request):
        with self._changed:
            if request not in self._held:
                return True
            self._waiting += 1
            self._changed.notify_all()
            self._changed.wait_for(lambda: request not in self._held)
            self._waiting -= 1
            self._changed.notify_all()
            return self._delivers

    def _answer(self, up, client, doomed):
        with suppress(OSError):
            for frame in _frames(up):
                if struct.unpack_from(">i", frame, 4)[0] in doomed:
                    self.lost_replies += 1
                    break
                client.sendall(frame)
        _shut(client)


class GatedBroker(Broker):
    """A client that is given a gate's address is told of no other."""

    def __init__(self, folder):
        super().__init__(folder, settings=QUICK_BROKER)
        ports = free_ports(3)
        self.gates = [Gate(port) for port in ports]
        self.settings["advertised.listeners"] = f"PLAINTEXT://{self.address}"
        for number, (port, gate) in enumerate(zip(ports, self.gates, strict=True)):
            name = f"GATE{'ABC'[number]}"
            self.settings["listeners"] += f",{name}://{HOST}:{port}"
            self.settings["advertised.listeners"] += f",{name}://{gate.address}"
            self.settings["listener.security.protocol.map"] += f",{name}:PLAINTEXT"

    def __exit__(self, *_):
        for gate in self.gates:
            gate.close()
        super().__exit__()
