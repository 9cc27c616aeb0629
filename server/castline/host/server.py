"""Puts the app on uvicorn."""

import ipaddress
import os
import secrets
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from castline.host.direct import DirectSocket
from castline.protocol import limits

TOKEN_FILE = "admin-token"


def listen(host: str, port: int) -> socket.socket:
    family, _, _, _, address = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)[0]
    return socket.create_server((str(address[0]), port), family=family, backlog=2048)


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def kept_admin_token(data_dir: Path) -> str:
    """Made up on first use, and readable only by its owner."""
    path = data_dir / TOKEN_FILE
    if path.exists() and (token := path.read_text(encoding="utf-8-sig").strip()):
        return token
    data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    token = secrets.token_hex(24)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(f"{token}\n")
    return token


def make_server(app: FastAPI) -> uvicorn.Server:
    """It runs on uvloop where that is installed."""
    config = uvicorn.Config(
        app,
        ws=DirectSocket,
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,  # it would make each client's frame different
        ws_ping_interval=None,  # sessions ping only the clients that are quiet
        timeout_graceful_shutdown=limits.CLOSE_SECONDS + 1,
        log_config=None,
        log_level="warning",
        access_log=False,
    )
    return uvicorn.Server(config)
