"""The shipped alert rules, under Prometheus's own checker."""

import re
import subprocess

import pytest
import yaml

from tests.support.admin import ADMIN_KEY
from tests.support.processes import ROOT, Instance, RedisServer

PROMTOOL = ROOT / ".tools/prometheus/usr/bin/promtool"
FILE = ROOT / "service/alerts.yml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(FILE.read_text())["groups"][0]["rules"]}

FAILED, DELIVERED = (
    'gofish_request_seconds_count{route="/v1/games",status="503"}',
    'gofish_webhook_attempts_total{outcome="delivered"}',
)
SERVED = 'gofish_request_seconds_count{route="/v1/games",status="200"}'
READY, NOT_READY = (f'gofish_request_seconds_count{{route="/readyz",status="{status}"}}' for status in (200, 503))
# An hour of a busy, healthy service, a sample each minute.
HEALTHY = {
    'up{job="gofish",instance="a"}': "1x60",
    'up{job="gofish",instance="b"}': "0x60",
    SERVED: "0+600x60",
    READY: "0+6x60",
    NOT_READY: "0+6x60",  # One instance is cut off from Redis.
    FAILED: "0+6x60",
    "gofish_redis_memory_bytes": "800x60",
    "gofish_redis_memory_limit_bytes": "1000x60",
    "gofish_results_lag_seconds": "13x60",
    "gofish_feed_lag_seconds": "13x60",
    "gofish_webhook_backlog": "5x60",
    DELIVERED: "0+9x60",
    "gofish_webhook_dropped_total": "3x60",
}
# From minute 40 on.
NO_TRAFFIC = {SERVED: "0+600x40 24000x20", FAILED: "0+6x40 240x20"}
NO_PROBE_PASSES = {READY: "0+6x40 240x20"}
NO_REDIS = {name: "0x40 stale" for name in HEALTHY if re.search("redis_memory|_lag_|_backlog", name)}
TROUBLES = [
    (None, NO_TRAFFIC),
    ("GofishNotReady", NO_TRAFFIC | NO_PROBE_PASSES | NO_REDIS),
    ("GofishNotReady", NO_TRAFFIC | NO_PROBE_PASSES),  # Redis answers, but is read-only or evicts.
    ("GofishNotReady", NO_TRAFFIC | NO_REDIS | {READY: "_x60", NOT_READY: "_x60"}),  # Nobody probes.
    (None, {}),
    (None, {"gofish_redis_memory_limit_bytes": "0x60", "gofish_webhook_backlog": "0x60", DELIVERED: "9x60"}),
    ("GofishDown", {'up{job="gofish",instance="a"}': "0x60"} | NO_REDIS),
    ("GofishFailingRequests", {FAILED: "0+60x60"}),
    ("GofishRedisNearlyFull", {"gofish_redis_memory_bytes": "950x60"}),
    ("GofishResultsStuck", {"gofish_results_lag_seconds": "0+60x60"}),
    ("GofishFeedStuck", {"gofish_feed_lag_seconds": "0+60x60"}),
    ("GofishWebhookFailing", {DELIVERED: "_x60"}),
    ("GofishWebhookDropping", {"gofish_webhook_dropped_total": "3x30 4x30"}),
]


def promtool(*arguments):
    done = subprocess.run([PROMTOOL, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_file_is_valid_and_every_rule_is_tried_and_documented():
    promtool("check", "rules", FILE)
    documented = set(re.findall(r"`(Gofish[A-Z]\w+)`", (ROOT / "docs/operations.md").read_text()))
    assert {name for name, _ in TROUBLES if name} == RULES.keys() == documented


@pytest.mark.parametrize(("firing", "changes"), TROUBLES)
def test_each_trouble_fires_its_own_alert_and_no_other(tmp_path, firing, changes):
    def expected(name):
        return [{"exp_annotations": RULES[name]["annotations"]}] if name == firing else []

    case = {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in (HEALTHY | changes).items()],
        "alert_rule_test": [{"eval_time": "50m", "alertname": name, "exp_alerts": expected(name)} for name in RULES],
    }
    (tmp_path / "case.yml").write_text(yaml.safe_dump({"rule_files": [str(FILE)], "tests": [case]}))
    promtool("test", "rules", tmp_path / "case.yml")


def test_the_rules_use_only_metrics_that_the_service_has_and_an_outage_looks_as_they_expect():
    with RedisServer() as redis, Instance(redis_url=redis.url, admin_key=ADMIN_KEY) as instance:
        served = instance.api.call("GET", "/metrics").text
        redis.kill()
        instance.api.call("GET", "/readyz")
        in_an_outage = instance.api.call("GET", "/metrics").text
    used = set(re.findall(r"gofish_\w+", FILE.read_text())) - {"gofish_webhook_attempts_total"}  # None was made.
    assert {name for name in used if not re.search(f"(?m)^{name}[ {{]", served)} == set()
    assert 'gofish_request_seconds_count{method="GET",route="/readyz",status="503"} 1.0' in in_an_outage
    assert [name for name in NO_REDIS if name in in_an_outage] == []
