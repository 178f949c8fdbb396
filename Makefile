PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

ifeq ($(filter starter,$(MAKECMDGOALS))$(ENRON),starter)
$(error Name the Enron corpus's folder: make starter ENRON=maildir)
endif

.PHONY: demo test test-cluster lint benchmarks starter

demo: $(READY)
	@echo 'Building a model from data_samples/mailbox.mbox; its figures go to work/demo.txt'
	@mkdir -p work
	@$(BIN)/smartreply build data_samples/mailbox.mbox --out work/demo >work/demo.txt
	@for mail in data_samples/*.eml; do \
		printf '\n== %s\n' $$mail; $(BIN)/smartreply clean $$mail; echo '->'; \
		$(BIN)/smartreply suggest --model work/demo/model $$mail || exit; \
	done

test: $(READY) .venv/.browser
	$(BIN)/pytest -q

# Beam's servers listen on every interface, so the cluster gets a network that has only loopback.
test-cluster: $(READY)
	rm -rf tests/cluster/jars
	mvn -q -B -f tests/cluster/pom.xml dependency:copy-dependencies -DoutputDirectory=jars
	unshare --map-root-user --net sh -c 'ip link set lo up && $(BIN)/pytest -q -m cluster tests/cluster'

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
	command -v chromium \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium >/dev/null; } \
		|| $(BIN)/playwright install chromium
	touch $@
