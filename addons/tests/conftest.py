"""A real headless Thunderbird with the built add-on, a real server, and an SMTP server that keeps what it gets."""

import json
import os
import socket
import subprocess
import sys
import time
from email import message_from_bytes, policy
from pathlib import Path

import httpx
import pytest
from aiosmtpd.controller import Controller
from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

HERE = Path(__file__).parent
XPI = HERE.parents[1] / "dist/smartreply.xpi"
SMTP_PORT = 2525
PREFERENCES = {
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1,id2",
    "mail.server.server1.type": "none",
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.userName": "nobody",
    "mail.server.server1.name": "Wes Hale",
    "mail.identity.id1.useremail": "wes@example.com",
    "mail.identity.id1.reply_on_top": 1,
    "mail.identity.id2.useremail": "studio@example.com",
    "mail.identity.id2.compose_html": False,
    "mail.identity.id2.reply_on_top": 0,
    "mail.identity.id2.htmlSigText": "Hale Studio",
    **{
        f"mail.identity.{identity}.{name}": value
        for identity in ("id1", "id2")
        for name, value in {
            "fullName": "Wes Hale",
            "valid": True,
            "smtpServer": "smtp1",
            "fcc_folder": "mailbox://nobody@Local%20Folders/Sent",
        }.items()
    },
    "mail.smtpservers": "smtp1",
    "mail.smtpserver.smtp1.hostname": "127.0.0.1",
    "mail.smtpserver.smtp1.port": SMTP_PORT,
    "mail.smtpserver.smtp1.try_ssl": 0,
    "mail.smtpserver.smtp1.authMethod": 1,
    "mail.shell.checkDefaultClient": False,
    "mail.rights.version": 1,
    "mail.inappnotifications.enabled": False,
    "mailnews.start_page.enabled": False,
    "mailnews.database.global.indexer.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.manage-offline-status": False,
    "offline.autoDetect": False,
}


class Server:
    def __init__(self, home):
        self.environment = {name: value for name, value in os.environ.items() if name != "SMARTREPLY_TOKEN"}
        self.environment |= {"XDG_DATA_HOME": str(home), "SMARTREPLY_PROFILE": str(home / "me.db")}
        self.profile, self.process = home / "me.db", None

    def start(self):
        if self.process is None:
            # The add-on is under test, and not whether the model is sure enough to speak.
            command = [sys.executable, "-m", "smartreply", "serve", "--pair", "--trigger-rate=1"]
            self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=self.environment)
            self.code = next(line for line in self.process.stderr if line.startswith("Pairing code")).strip()

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.communicate()
            self.process = None

    def call(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.code.partition('-')[2]}"}
        method, address = "POST" if body else "GET", f"http://127.0.0.1:8000{path}"
        return httpx.request(method, address, json=body, headers=headers, trust_env=False, timeout=60)

    def examples(self):
        """By the product's own count."""
        if not self.profile.exists():
            return 0
        shown = subprocess.check_output([sys.executable, "-m", "smartreply", "profile", "show", self.profile])
        return int(shown.split()[0])


class Thunderbird:
    """Its other attributes are the functions of chrome.js."""

    def __init__(self, folder):
        self.folder = folder
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items())
        (folder / "user.js").write_text("\n".join(lines))
        self.start()

    def start(self):
        options = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile"]
        environment = {"PATH": os.environ["PATH"], "HOME": self.folder}
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                ["thunderbird", *options, self.folder], env=environment, stdout=log, stderr=log
            )
        self.driver = Marionette("127.0.0.1", 2828)
        self.driver.start_session(timeout=120)
        self.driver.set_context("chrome")
        self.until(lambda: self.driver.execute_script("return window.gMailInit?.delayedStartupFinished"))

    def install(self):
        self.id = Addons(self.driver).install(str(XPI))

    def stop(self):
        try:
            self.driver._send_message("Marionette:Quit", {"flags": ["eForceQuit"]})
            self.driver.delete_session(send_request=False)
            self.process.wait(60)
        finally:
            self.process.kill()

    def __getattr__(self, name):
        script = f"{(HERE / 'chrome.js').read_text()}\nreturn {name}(...arguments);"
        return lambda *arguments: self.driver.execute_script(script, arguments, sandbox="system")

    @staticmethod
    def until(ask, seconds=600):
        """The first true answer."""
        deadline = time.monotonic() + seconds
        while not (answer := ask()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.1)
        return answer


@pytest.fixture(scope="session", autouse=True)
def _loopback_only():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("Thunderbird calls home, so these tests need a network of their own: run `make test-addon`", 1)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def thunderbird(tmp_path_factory):
    thunderbird = Thunderbird(tmp_path_factory.mktemp("thunderbird"))
    yield thunderbird
    thunderbird.stop()


@pytest.fixture
def delivered():
    messages = []

    class Keeper:
        async def handle_DATA(self, _server, _session, envelope):
            messages.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    smtp = Controller(Keeper(), "127.0.0.1", SMTP_PORT, server_hostname="localhost")
    smtp.start()
    yield messages
    smtp.stop()
