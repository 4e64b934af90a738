# From the repository's top folder: docker build -f examples/deploy/Dockerfile -t crossrun .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
# A sandbox shows this image's /usr, so install here whatever your agents and checks need.
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git python3 \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/tmp,target=/packed \
  npm install --global --ignore-scripts --no-audit --no-fund /packed/crossrun-*.tgz \
  && install -d -o node -g node -m 0700 /data

# As an ordinary user, bubblewrap needs no capability: it makes a user namespace.
USER node
ENV HOST=0.0.0.0 CROSSRUN_DATA=/data
VOLUME /data
WORKDIR /data
EXPOSE 4700
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4700/healthz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["crossrun"]
CMD ["web"]
