"""The yardstick: a bare Flask route that makes one Redis GET."""

import os

from flask import Flask
from redis import Redis

app = Flask(__name__)
redis = Redis.from_url(os.environ["FLOOR_REDIS_URL"])


@app.get("/")
def read():
    return redis.get("floor") or b"ok"
