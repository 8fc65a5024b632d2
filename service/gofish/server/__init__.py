"""Running the service under gunicorn. The master imports neither redis-py nor the app: gevent must patch first."""
