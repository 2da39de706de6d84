name: tabwright

x-server: &server
  restart: unless-stopped
  env_file: .env
  environment:
    AGENT_BROWSER_AUTH_TOKEN: ${AGENT_BROWSER_AUTH_TOKEN:?copy .env.example to .env and put a token in it}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # docker compose up -d
  bridge:
    <<: *server
    image: tabwright:bridge
    pull_policy: build
    build: { context: ../.., dockerfile: pkg/container/Dockerfile, target: bridge }
    ports: ["127.0.0.1:3210:3210", "127.0.0.1:9876:9876"]
    volumes: ["state:/home/tabwright/.tabwright"]

  # docker compose up -d --scale headless=3 headless
  # Each copy gets a free port, and shares no volume: a browser's profile has one owner.
  headless:
    <<: *server
    profiles: [headless]
    image: tabwright:headless
    pull_policy: build
    build: { context: ../.., dockerfile: pkg/container/Dockerfile, target: headless }
    ports: ["127.0.0.1::3210"]

volumes:
  state:
