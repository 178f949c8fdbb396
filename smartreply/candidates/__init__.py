"""Ranking the replies that a caller brings, in place of the response set."""
