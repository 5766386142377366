"""Adapters over one conversation: HTTP with an operator's console, MCP, and ROS 2. Each needs its own extra."""
