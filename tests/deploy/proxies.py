"""Real proxies on loopback, in front of a server."""

import ssl
import subprocess

from tests.deploy.kit import DEPLOY, wait_for_port
from tests.processes import Process, clean_environment, free_port, program

_NGINX = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; scgi_temp_path scgi; uwsgi_temp_path uwsgi;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""

# Caddy signs its own certificates, so it calls no authority, and it leaves the trust store alone.
_CADDY_OPTIONS = """
    local_certs
    skip_install_trust
    default_bind 127.0.0.1
    http_port {http_port}
    https_port {https_port}
"""


def _with_ports_of(server, text):
    text = text.replace("127.0.0.1:50061", server.address)
    return text.replace("127.0.0.1:50062", server.url.removeprefix("http://"))


class Nginx(Process):
    """With deploy/nginx.conf, unless it is given another `location`."""

    ca_file = context = None

    def __init__(self, folder, server, location=None):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        location = _with_ports_of(server, location or (DEPLOY / "nginx.conf").read_text())
        (folder / "nginx.conf").write_text(_NGINX.format(port=self.port, location=location))

    def start(self):
        command = [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
        self.process = subprocess.Popen(command)
        wait_for_port(self.process, self.port)
        return self


class Caddy(Process):
    """With deploy/Caddyfile, for the name localhost."""

    def __init__(self, folder, server):
        self.folder = folder
        self.http_port, self.port, grpc_port = free_port(), free_port(), free_port()
        self.url, self.address = f"https://localhost:{self.port}", f"grpcs://localhost:{grpc_port}"
        self.ca_file = folder / "caddy/pki/authorities/local/root.crt"
        options = _CADDY_OPTIONS.format(http_port=self.http_port, https_port=self.port)
        text = (DEPLOY / "Caddyfile").read_text().replace("}:50051", f"}}:{grpc_port}")
        assert text.count("admin off\n") == 1
        text = text.replace("admin off\n", f"admin off{options}")
        (folder / "Caddyfile").write_text(_with_ports_of(server, text))

    def start(self):
        folders = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder))
        self.process = subprocess.Popen(
            [program("caddy"), "run", "--config", self.folder / "Caddyfile"],
            env=clean_environment(DOMAIN="localhost", **folders),
        )
        wait_for_port(self.process, self.port)
        self.context = ssl.create_default_context(cafile=self.ca_file)
        return self
