spec_version: 1
name: tellerbox
version: 0.1.0
type: space
runtime: fastapi
app: tellerbox.server.asgi:app
port: 7860
validation:
  reward:
    # An episode's rewards sum to its score, from 0 to 1, so the last can take back the others.
    range: [-1, 1]
    floor_margin: 0.5
  resources:
    cpu: 2
    memory_mb: 4096
    disk_mb: 4096
    episode_timeout_s: 900
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
  types:
    tags: [browser, finance]
