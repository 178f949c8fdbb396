"""Beam jobs, training, evaluation, and the build that orders them."""

import logging

# Importing Beam warns of a missing BigQuery client, which no job here uses.
logging.getLogger().addFilter(lambda record: not str(record.msg).startswith("apitools not found"))
