"""The response set: canonical forms, the graph, propagation, discovery and review."""
