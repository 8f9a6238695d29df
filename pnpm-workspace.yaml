packages:
  - packages/*
  - apps/*

updateNotifier: false

overrides:
  # Version 2 needs Node 22.
  '@hono/node-server': ^1.19.9

ignoredBuiltDependencies:
  - '@parcel/watcher'
  - esbuild
  - protobufjs
  - unrs-resolver
