"""One process on one port: the dashboard, the HTTP API, MCP and the scheduler."""
