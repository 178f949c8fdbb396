"""Fit, and the experts that say which of the fitting replies this user would send."""
