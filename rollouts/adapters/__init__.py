"""Episodes for other libraries to drive: MCP, Inspect, verifiers and TRL. Each is an extra."""
