PYTHON ?= python3.11
CORES ?= all
EVERY ?= 1
BIN := .venv/bin
READY := .venv/installed

.PHONY: install demo test lint bench

install: $(READY)

$(READY): requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps -e .
	touch $@

demo: $(READY)
	$(BIN)/snakemake results/demo/table3.md results/demo/cards/drinks.md --cores $(CORES) \
		--rerun-incomplete --quiet rules --configfile config/demo.yaml
	@echo && cat results/demo/table3.md
	@echo && echo "The table is results/demo/table3.csv, and its data card results/demo/cards/drinks.md"

# MIRROR=folder also runs the tests on real data.
test: $(READY)
	STANCEFLOW_MIRROR=$(MIRROR) $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/lint-imports

# This takes hours on a laptop. EVERY=20 times the encoders on a twentieth of the texts.
bench: export STANCEFLOW_MIRROR = $(MIRROR)
bench: $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e '.[bench]'
	for name in dump_filter llm_concurrency path_search planning gnn_scaling; do \
		$(BIN)/python benchmarks/$$name.py || exit; done
	for name in embedding finetuning gnn_search; do \
		$(BIN)/python benchmarks/$$name.py --every $(EVERY) || exit; done
