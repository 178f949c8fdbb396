"""Figures on held-out threads, each beside its baselines."""
