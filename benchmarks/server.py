"""`smartreply serve` under load on loopback: errors, rate and memory."""

import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from time import perf_counter

import psutil
from sample import arguments, sample

CLIENTS, ROUNDS, REQUESTS_A_CLIENT = 16, 5, 125


def client(port: int, bodies: list[str]) -> Counter[int]:
    statuses: Counter[int] = Counter()
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for body in bodies:
            connection.request("POST", "/v1/suggest", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            statuses[response.status] += 1
    return statuses


def main() -> None:
    given = arguments(__doc__)
    bodies = [json.dumps(mail) for mail in sample(given.mail)]
    shares = [
        [bodies[(first + CLIENTS * number) % len(bodies)] for number in range(REQUESTS_A_CLIENT)]
        for first in range(CLIENTS)
    ]
    command = [sys.executable, "-m", "smartreply", "serve", "--port=0", f"--model={given.model}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port, statuses = int(server.stderr.readline().rpartition(":")[2]), Counter()
            for _ in range(ROUNDS):
                start = perf_counter()
                with ThreadPoolExecutor(CLIENTS) as pool:
                    statuses += sum(pool.map(client, [port] * CLIENTS, shares), Counter())
                rate = CLIENTS * REQUESTS_A_CLIENT / (perf_counter() - start)
                memory, errors = psutil.Process(server.pid).memory_info().rss / 1e6, statuses.total() - statuses[200]
                print(f"{statuses.total():6,} requests: {errors} errors, {rate:.0f} a second, {memory:.0f} MB")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
