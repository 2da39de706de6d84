# Build from the repository's root: docker build -f pkg/container/Dockerfile --target headless .

FROM node:22-bookworm-slim AS node

FROM rust:1-bookworm AS build
COPY --from=node /usr/local /usr/local
WORKDIR /src
COPY . .
RUN make build

FROM debian:bookworm-slim AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home tabwright \
    && install -d -o tabwright -g tabwright -m 700 /home/tabwright/.tabwright
COPY --from=build /src/target/release/tabwright /usr/local/bin/tabwright
ENV HOME=/home/tabwright LANG=C.UTF-8
WORKDIR /home/tabwright
EXPOSE 3210
HEALTHCHECK --interval=30s --timeout=5s CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:3210/healthz"]

# Holds a browser of its own.
FROM base AS headless
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
USER 10001
# Chromium's sandbox needs namespaces that a container may not make, and /dev/shm is too small for it there.
ENTRYPOINT ["tini", "--", "tabwright", "mcp", "--transport=http", "--host=0.0.0.0", "--port=3210", \
    "--auth-token-env=AGENT_BROWSER_AUTH_TOKEN", \
    "--launch=always", "--headless", "--browser-arg=--no-sandbox", "--browser-arg=--disable-dev-shm-usage"]

# Works in the person's browser, whose extension dials port 9876.
FROM base AS bridge
USER 10001
EXPOSE 9876
ENTRYPOINT ["tini", "--", "tabwright", "mcp", "--transport=http", "--host=0.0.0.0", "--port=3210", \
    "--auth-token-env=AGENT_BROWSER_AUTH_TOKEN", "--launch=never", "--bridge-port=9876"]
