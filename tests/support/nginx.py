"""The nginx configuration that Compose uses, with only its addresses and paths changed."""

import grp
import os
import pwd
import socket
import socketserver
import struct
import threading
from contextlib import suppress

from tests.support.client import Api, over_http
from tests.support.processes import ROOT, Server


class Dns(socketserver.UDPServer):
    """Stands in for Docker's, on loopback: every name has the one IPv4 address `answer`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.answer = "127.0.0.1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, client_address):
        query, connection = request
        header = query[:2] + struct.pack("!5H", 0x8180, 1, 1, 0, 0)  # No error, one question, one answer.
        record = struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4) + socket.inet_aton(self.answer)
        connection.sendto(header + query[12:] + record, client_address)


class Nginx(Server):
    def __init__(self, dns, one, two):
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = Api(over_http(self.port))
        config = (ROOT / "service/nginx.conf").read_text()
        changes = {"/tmp/": f"{self.dir}/", "listen 8000": f"listen 127.0.0.1:{self.port}"}
        changes |= {"api1:8000": f"api1:{one.port}", "api2:8000": f"api2:{two.port}"}
        changes |= {"127.0.0.11": f"127.0.0.1:{dns.server_address[1]}"}
        for old, new in changes.items():
            assert old in config
            config = config.replace(old, new)
        (self.dir / "nginx.conf").write_text(config)
        self.dir.chmod(0o755)

    def command(self):
        nginx = ROOT / ".tools/nginx/bin/nginx"  # .ci/run installs it. Debian's is too old to resolve names.
        # Under root it would look for a group named nobody, which Debian calls nogroup.
        user = f"user nobody {grp.getgrgid(pwd.getpwnam('nobody').pw_gid).gr_name};" if os.getuid() == 0 else ""
        return [nginx, "-e", "stderr", "-c", self.dir / "nginx.conf", "-g", f"daemon off; {user}"]

    def is_ready(self):
        with suppress(OSError):
            return self.api.send("GET", "/healthz", None, {}).status == 200  # 503 until it has looked the names up
