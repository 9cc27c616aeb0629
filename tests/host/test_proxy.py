"""The shipped nginx configuration, with real TLS."""

import asyncio
import os
import shutil
import socket
import ssl

import httpx
import pytest
import trustme
from websockets.asyncio.client import connect

from castline.client import join
from tests.host.test_sockets import receive
from tests.support.games import ROOT
from tests.support.serving import next_event, serving, until

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def configure(folder, upstream):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "tls_certificate")
    certificate.private_key_pem.write_to_path(folder / "tls_key")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    site = (ROOT / "docker" / "nginx.conf").read_text().replace("/run/secrets", str(folder))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("castline:8000", f"127.0.0.1:{upstream}")
    paths = "".join(f"{it}_temp_path {folder};" for it in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    return port, trust


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="needs nginx")
async def test_play_resume_and_address_limits_work_through_nginx(tmp_path):
    async with serving(max_connections_per_address=1) as server:
        port, trust = configure(tmp_path, server.port)
        url = f"wss://127.0.0.1:{port}/v1/rooms/arena/ws"
        nginx = await asyncio.create_subprocess_exec(NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf")
        try:
            await until(lambda: is_listening(port))
            async with join(url, ssl=trust) as room, httpx.AsyncClient(verify=trust) as http:
                await room.input("attack")
                await next_event(room, "phase", phase="active")
                server.host.rooms["arena"].seating.seats[0].link.abort("test")
                await next_event(room, "resumed")
                # Each is counted under its own address, whatever it claims.
                for source, answer in ("127.0.0.2", "welcome"), ("127.0.0.1", "error"):
                    options = {"additional_headers": {"X-Forwarded-For": "192.0.2.7"}, "local_addr": (source, 0)}
                    async with connect(url, ssl=trust, **options) as ws:
                        await ws.send('{"type": "join"}')
                        assert (await receive(ws, answer))["type"] == answer
                answers = [await http.get(f"https://127.0.0.1:{port}/{path}") for path in ("readyz", "metrics")]
                assert [answer.status_code for answer in answers] == [200, 404]
        finally:
            nginx.kill()
            await nginx.wait()
