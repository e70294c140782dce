"""A real mail server and a real HTTPS proxy on loopback, with a certificate that only the tests trust."""

import mailbox
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from email import message_from_binary_file, policy
from pathlib import Path
from typing import NamedTuple

from .requirements import needs
from .server import free_port, kill_with_children, wait_for

PROXY_HOST = "judge.localhost"  # Browsers take any such name for loopback, and the site takes it for a public one.
CADDYFILE = Path(__file__).parents[1] / "deploy/Caddyfile"
DEBIAN_PYTHON = "/usr/bin/python3"
MAIL_USER = "judge@example.org"
MAIL_PASSWORD = "p@ss:w/rd#1"


class Certificate(NamedTuple):
    public: Path
    key: Path


def make_certificate(folder):
    needs(shutil.which("openssl"), "needs openssl")
    certificate = Certificate(folder / "certificate.pem", folder / "key.pem")
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=MiniJudge tests"]
    command += ["-addext", f"subjectAltName=DNS:{PROXY_HOST},IP:127.0.0.1"]
    command += ["-out", certificate.public, "-keyout", certificate.key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, port, log_path, **options):
    with open(log_path, "w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, **options)
    try:
        wait_for(lambda: _is_listening(port) or process.poll() is not None, 60)
        assert process.poll() is None, log_path.read_text()
        yield
    finally:
        kill_with_children(process)


class MailServer:
    def __init__(self, folder, certificate):
        probe = [DEBIAN_PYTHON, "-I", "-c", "import aiosmtpd"]
        is_installed = Path(DEBIAN_PYTHON).exists() and subprocess.run(probe, capture_output=True).returncode == 0
        needs(is_installed, "needs Debian's python3-aiosmtpd")
        self.folder = folder
        self.certificate = certificate
        self.port = free_port()

    def running(self, security, password=MAIL_PASSWORD):
        """`security` is starttls, implicit or none."""
        command = [DEBIAN_PYTHON, "-I", Path(__file__).with_name("smtp_server.py"), str(self.port), security]
        command += [*self.certificate, MAIL_USER, password, self.folder / "maildir"]
        return _running(command, self.port, self.folder / "smtp.log")

    @property
    def messages(self):
        def read(file):
            return message_from_binary_file(file, policy=policy.default)

        return list(mailbox.Maildir(self.folder / "maildir", factory=read))


def _caddyfile_for_loopback(certificate):
    # Caddy then opens no other port, and asks no certificate authority for anything.
    offline = "admin off\n\tauto_https off\n\tocsp_stapling off"
    own_certificate = f"bind 127.0.0.1\n\ttls {certificate.public} {certificate.key}\n\tencode gzip"
    changes = {"admin off": offline, "encode gzip": own_certificate}
    if subprocess.check_output(["caddy", "version"], text=True).removeprefix("v").startswith("2.6.2"):
        changes["request_buffers 2MB"] = "buffer_requests\n\t\tmax_buffer_size 2MB"  # as Debian's Caddy spells it
    text = CADDYFILE.read_text()
    for deployed, adapted in changes.items():
        assert deployed in text
        text = text.replace(deployed, adapted)
    return text


def caddy(folder, certificate, port, upstream_port):
    needs(shutil.which("caddy"), "needs Caddy")
    (folder / "Caddyfile").write_text(_caddyfile_for_loopback(certificate))
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "DOMAIN": f"https://{PROXY_HOST}:{port}",
        "UPSTREAM": f"127.0.0.1:{upstream_port}",
    }
    return _running(["caddy", "run", "--config", "Caddyfile"], port, folder / "caddy.log", cwd=folder, env=environment)
