packages:
  - packages/*
  - packages/temporal/sdk
# Temporal's SDK has a package to itself, so that a build can do without it. Everything else finds it at the top.
autoInstallPeers: false
publicHoistPattern:
  - "@temporalio/*"
