"""Tests a Redis as operators set one up: with users of few rights, with TLS, and with settings that lose data."""

import asyncio

import pytest
import trustme

from castline.client import join
from castline.host.cluster.connection import PREFIX
from tests.support.clustering import SECRETS, members, spare_port
from tests.support.games import DUEL, ROOT
from tests.support.serving import PATIENCE, castline, next_event, serving, until

pytestmark = pytest.mark.any_build

# These are the rights that docs/guides/cluster.md tells operators to give.
RIGHTS = "~castline:* +@all -@dangerous"


def user_with(store, rights):
    """Adds a user to Redis, and returns the URL that logs in as that user."""
    store.client.execute_command("ACL", "SETUSER", "castline", "on", ">hunter2", *rights.split())
    return f"redis://castline:hunter2@127.0.0.1:{store.port}"


def refusal_of(url, folder):
    done = castline("serve", DUEL, "--port", 0, "--redis", url, cwd=folder, **SECRETS)
    assert (done.returncode, "Traceback" in done.stderr, "hunter2" in done.stderr) == (1, False, False), done.stderr
    return done.stderr


async def play_through_a_move(store):
    async with members(store, None, None) as servers, servers[0].admin(retry_for=PATIENCE) as admin:
        seats = await admin.join_match("ana", labels={"mode": "duel"})
        (owner,) = [server for server in servers if server.host.rooms]
        async with join(owner.ws(seats["room"]), ticket=seats["ticket"]) as ana:
            await admin.set_stats(seats["room"], ana.actor, {"hp": 33})
            owner.host.drain()
            await next_event(ana, "resumed")
            assert ana.state()["stats"]["hp"] == 33
        await admin.close_room(seats["room"])
        assert (await admin.recording(seats["room"]))["is_whole"]


async def test_a_user_with_the_rights_in_the_manual_runs_a_cluster(store):
    assert RIGHTS in (ROOT / "docs" / "guides" / "cluster.md").read_text(encoding="utf-8")
    store.url = user_with(store, RIGHTS)
    await play_through_a_move(store)
    assert {entry["object"] for entry in store.client.acl_log()} == {"info"}


@pytest.mark.parametrize(
    ("rights", "cause"),
    [
        ("~* +@all -@scripting", "evalsha"),
        ("~* +@all -@write", "HSET"),
        ("~* +@all -@sortedset", "ZADD"),
        ("~other:* +@all", "GET"),
    ],
)
def test_a_user_with_too_few_rights_is_told_which_it_needs(store, tmp_path, rights, cause):
    said = refusal_of(user_with(store, rights), tmp_path)
    assert (cause in said, RIGHTS in said) == (True, True), said


async def test_whatever_keeps_a_server_from_its_first_lease_is_logged_once(store, caplog):
    async with serving(redis=user_with(store, "~* +@all -zrangebyscore")) as server:
        await until(lambda: sum(entry["count"] for entry in store.client.acl_log()) >= 3)
        (error,) = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
        assert "Redis grants no lease" in error
        assert "can't run this command" in error or "no permissions" in error
        user_with(store, "+zrangebyscore")
        await until(lambda: not server.host.lease.has_lapsed())


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({"maxmemory": "2gb"}, None),
        ({"maxmemory": "2gb", "maxmemory-policy": "allkeys-lru"}, "allkeys-lru, which loses rooms"),
        ({"maxmemory": "2gb", "maxmemory-policy": "volatile-lru"}, "volatile-lru, which loses results"),
        ({"maxmemory": "100mb"}, "--keep-megabytes is 1024, but Redis's maxmemory is 100 MB"),
        ({"appendonly": "no"}, "appendonly is off"),
    ],
)
async def test_a_risky_setting_is_warned_of_and_the_server_still_starts(store, caplog, settings, warning):
    for name, value in settings.items():
        store.client.config_set(name, value)
    async with members(store, None) as (server,), server.admin() as admin:
        await admin.create_room("arena")
    logged = [record.getMessage() for record in caplog.records if record.name == "castline"]
    assert [warning in message for message in logged if "Redis" in message] == ([True] if warning else [])


@pytest.fixture
def tls_port(store, tmp_path):
    """Makes Redis also listen with TLS, under a certificate from the authority in `authority.pem`."""
    authority, port = trustme.CA(), spare_port()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "redis.pem")
    settings = ["tls-cert-file", pem, "tls-key-file", pem, "tls-auth-clients", "no", "tls-port", port]
    store.client.config_set(*map(str, settings))
    return port


async def test_a_cluster_runs_over_tls(store, tls_port, tmp_path):
    store.url = f"rediss://127.0.0.1:{tls_port}?ssl_ca_certs={tmp_path / 'authority.pem'}"
    await play_through_a_move(store)
    assert store.client.keys(f"{PREFIX}chapter:*")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("rediss://127.0.0.1:{port}", "ssl_ca_certs=FILE"),
        ("rediss://127.0.0.1:{port}?ssl_ca_certs=missing.pem", "No such file"),
        ("rediss://127.0.0.1:{port}?ssl_ca_cert=authority.pem", "ssl_ca_cert"),
        ("redis://127.0.0.1:{port}", "rediss://"),
    ],
)
async def test_a_wrong_tls_setting_names_its_cause(tls_port, tmp_path, url, cause):
    assert cause in await asyncio.to_thread(refusal_of, url.format(port=tls_port), tmp_path)
