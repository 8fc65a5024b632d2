# Built from the repository's root: docker build -f service/Dockerfile .
FROM python:3.12-slim
WORKDIR /src

COPY requirements/image.txt requirements/
RUN pip install --no-cache-dir -r requirements/image.txt

COPY pyproject.toml README.md LICENSE ./
COPY service/gofish service/gofish
RUN pip install --no-cache-dir --no-deps .

USER 65534:65534
ENV GOFISH_HOST=0.0.0.0 GOFISH_PORT=8000
EXPOSE 8000
# The empty ProxyHandler ignores http_proxy, which Docker copies into containers.
HEALTHCHECK --interval=5s --timeout=6s --start-period=10s CMD ["python", "-c", "import os, urllib.request as web; web.build_opener(web.ProxyHandler({})).open(f'http://127.0.0.1:{os.environ[\"GOFISH_PORT\"]}/readyz')"]
CMD ["gofish", "serve"]
