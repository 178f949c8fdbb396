"""Beam jobs, training, evaluation, and the build that orders them."""
