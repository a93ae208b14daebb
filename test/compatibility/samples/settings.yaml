replay:
  exclude: ["*.sqlite"]
  maxFiles: 500
  maxBytes: 1GiB
sidecars: [.engine/]
caches: [.cache/]
submodules: none
remote: origin
baseBranch: main
path: .worktrees
pool:
  size: 0
  keep: [node_modules]
ports: [PORT, DB_PORT]
portCount: 20
portRange: { from: 21000, to: 28999 }
env:
  DATABASE_URL: postgres://localhost:${DB_PORT}/app
  RETRIES: 3
privateHome: true
shareHome: [~/.gitconfig]
deny: [gh]
pin:
  deploy: /bin/sh
allow: [open]
copyFiles: [.env]
setup:
  - echo text > "$COPPICE_TASK_DIR/setup"
  - [touch, ready.log]
teardown: echo done > "$COPPICE_TASK_DIR/teardown"
keepProcesses: [watchman]
