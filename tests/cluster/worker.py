#!/usr/bin/env python
"""A Python worker, as a task manager starts it. In Beam's container image, a program named `boot` does this."""

from argparse import ArgumentParser

import grpc
from apache_beam.portability.api import beam_provision_api_pb2, beam_provision_api_pb2_grpc
from apache_beam.runners.worker.sdk_worker import SdkHarness

parser = ArgumentParser()
parser.add_argument("--id")
parser.add_argument("--provision_endpoint")
given, _ = parser.parse_known_args()

with grpc.insecure_channel(given.provision_endpoint) as channel:
    provision = beam_provision_api_pb2_grpc.ProvisionServiceStub(channel).GetProvisionInfo(
        beam_provision_api_pb2.GetProvisionInfoRequest(), metadata=[("worker_id", given.id)], wait_for_ready=True
    )
SdkHarness(provision.info.control_endpoint.url, worker_id=given.id).run()
