PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
XPI := dist/smartreply.xpi
LOOPBACK_ONLY := unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' -
# $(call debian,COMMAND,PACKAGE) installs the package if the command is missing and we are root.
debian = command -v $1 >/dev/null || { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq $2 >/dev/null; }

ifeq ($(filter starter,$(MAKECMDGOALS))$(ENRON),starter)
$(error Name the Enron corpus's folder: make starter ENRON=maildir)
endif

.PHONY: demo test test-addon test-cluster lint lint-addon addon benchmarks starter

demo: $(READY)
	@echo 'Building a model from data_samples/mailbox.mbox; its figures go to work/demo.txt'
	@mkdir -p work
	@$(BIN)/smartreply build data_samples/mailbox.mbox --out work/demo >work/demo.txt
	@for mail in data_samples/*.eml; do \
		printf '\n== %s\n' $$mail; $(BIN)/smartreply clean $$mail; echo '->'; \
		$(BIN)/smartreply suggest --model work/demo/model $$mail || exit; \
	done

# The test that nothing is sent anywhere is skipped without strace and ip.
test: $(READY) .venv/.browser
	@{ $(call debian,strace,strace); } && { $(call debian,ip,iproute2); } || true
	$(BIN)/pytest -q

addon:
	@mkdir -p dist
	cd addons/thunderbird && $(PYTHON) -m zipfile -c ../../$(XPI) *

# Thunderbird calls home when it starts, so it gets a network that has only loopback.
test-addon: $(READY) addon
	@$(call debian,thunderbird,thunderbird) || { echo 'Install Thunderbird first.'; exit 1; }
	@$(call debian,ip,iproute2) || { echo 'Install iproute2 first.'; exit 1; }
	$(LOOPBACK_ONLY) $(BIN)/pytest -q -W ignore:::mozrunner.devices.emulator addons/tests

lint-addon: addons/node_modules
	cd addons && npm run --silent lint

addons/node_modules: addons/package.json
	cd addons && npm install --no-audit --no-fund
	touch $@

# Beam's servers listen on every interface, so the cluster gets a network that has only loopback.
test-cluster: $(READY)
	rm -rf tests/cluster/jars
	mvn -q -B -f tests/cluster/pom.xml dependency:copy-dependencies -DoutputDirectory=jars
	$(LOOPBACK_ONLY) $(BIN)/pytest -q -m cluster tests/cluster

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: $(READY)
	$(BIN)/python benchmarks/run.py $(ARGS)

starter: $(READY)
	$(BIN)/python -m smartreply_pipelines.training.starter "$(ENRON)"

$(READY): pyproject.toml setup.py constraints.txt
	@echo 'Installing smartreply with its training extra into .venv (2 GB, a minute or two)'
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install -q --disable-pip-version-check uv
	@$(BIN)/uv pip install -q --compile-bytecode --python $(BIN)/python -c constraints.txt -e ".[train,dev]"
	@echo 'Fetching the pretrained models (35 MB)'
	@$(BIN)/smartreply download >/dev/null
	@touch $@

# The review page is tested in the system's Chromium, or else in Playwright's own.
.venv/.browser: | $(READY)
	$(call debian,chromium,chromium) || $(BIN)/playwright install chromium
	touch $@
