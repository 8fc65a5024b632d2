"""A real Redis under Sentinel on loopback: a primary, its replicas and three sentinels."""

from contextlib import ExitStack, suppress

import redis

from tests.support.network import announced_port
from tests.support.processes import RedisServer
from tests.support.waiting import eventually

NAME = "mymaster"
NEVER = 600_000  # as `down_after`, so that a slow machine starts no failover of its own


class _FromFile(RedisServer):
    """Sentinel rewrites the configuration files of all concerned, so a server that restarts keeps its role."""

    flags = ()

    def __init__(self, client_options=None, lines=(), **config):
        super().__init__(client_options, **config)
        self.lines = list(lines)

    def command(self):
        file = self.dir / "redis.conf"
        if not file.exists():
            settings = [f'{name.replace("_", "-")} "{value}"' for name, value in self.config.items()]
            file.write_text("\n".join([*settings, *self.lines, ""]))
        return [super().command()[0], file, *self.flags]


class _Sentinel(_FromFile):
    flags = ("--sentinel",)

    def say(self, *words):
        return self.client.execute_command("SENTINEL", *words)

    def state(self, subject):
        """Its fields for the MASTER, or for each of the REPLICAS."""
        reply = self.say(subject, NAME)
        each_one = [reply] if subject == "MASTER" else reply
        return [dict(zip(each[::2], each[1::2], strict=True)) for each in each_one]


class SentinelGroup:
    """With a `certificate`, every connection is TLS. `down_after` is the silence, in ms, that starts a failover.

    With a `network`, every link can be cut. Other keyword arguments are added to each node's redis.conf.
    """

    def __init__(
        self, password="", sentinel_password="", certificate=None, down_after=2000, replicas=1, network=None, **config
    ):
        def server(kind, password, lines=(), **config):
            tls = {"ssl": True, "ssl_ca_certs": certificate} if certificate else None
            made = kind(tls, lines, requirepass=password, **config)
            if certificate:
                made.config |= dict.fromkeys(("tls_cert_file", "tls_key_file", "tls_ca_cert_file"), certificate)
                made.config |= {"port": 0, "tls_port": made.port, "tls_auth_clients": "no", "tls_replication": "yes"}
            if network:
                port = network.join(made)
                if kind is _Sentinel:
                    made.lines += ["sentinel announce-ip 127.0.0.1", f"sentinel announce-port {port}"]
            return made

        config |= {"masterauth": password, "appendonly": "yes", "appendfsync": "always", "repl_diskless_sync_delay": 0}
        first = server(_FromFile, password, **config)
        self.nodes = [first]
        self.nodes += [
            server(_FromFile, password, [f"replicaof 127.0.0.1 {announced_port(first)}"], **config)
            for _ in range(replicas)
        ]
        lines = [
            f"sentinel monitor {NAME} 127.0.0.1 {announced_port(first)} 2",
            f"sentinel down-after-milliseconds {NAME} {down_after}",
            f"sentinel failover-timeout {NAME} 5000",  # A split vote is held again after twice this.
            *([f"sentinel auth-pass {NAME} {password}"] if password else []),
        ]
        self.sentinels = [server(_Sentinel, sentinel_password, lines) for _ in range(3)]
        self.hosts = ",".join(f"127.0.0.1:{announced_port(each)}" for each in self.sentinels)
        self.url = f"redis+sentinel://{self.hosts}/{NAME}"

    def __enter__(self):
        with ExitStack() as stack:
            for node in self.nodes:
                stack.enter_context(node)
            eventually(self._is_copied)  # A sentinel that saw no replica at first would look again only 10 s later.
            for sentinel in self.sentinels:
                stack.enter_context(sentinel)
            eventually(self.is_whole, 60)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def primary(self):
        """The node that the last sentinel names."""
        _, port = self.sentinels[-1].say("GET-MASTER-ADDR-BY-NAME", NAME)
        return next(node for node in self.nodes if announced_port(node) == int(port))

    def set_down_after(self, millis):
        for sentinel in self.sentinels:
            sentinel.say("SET", NAME, "down-after-milliseconds", millis)

    def is_whole(self):
        """Whether it could fail over now."""
        return self._is_copied() and all(self._is_content(each) for each in self.sentinels)

    def _is_content(self, sentinel):
        (primary,), replicas = sentinel.state("MASTER"), sentinel.state("REPLICAS")
        healthy = [each for each in replicas if (each[b"flags"], each[b"master-link-status"]) == (b"slave", b"ok")]
        return (primary[b"flags"], primary[b"num-other-sentinels"], len(healthy)) == (
            b"master",
            b"2",
            len(self.nodes) - 1,
        )

    def _is_copied(self):
        with suppress(redis.RedisError):
            links = [node.client.info("replication").get("master_link_status") for node in self.nodes]
            return links.count("up") == len(self.nodes) - 1
