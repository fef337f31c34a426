"""What `tellerbox serve` offers beside the apps: the HTTP API, OpenEnv and the studio."""
