# make          builds venv/, with everything that the default recipe and feedback need
# make extras   adds s3prl, s3prl-vc and parallel-wavegan
# make test     runs the tests; `make lint` runs ruff, shellcheck and mypy
# PYTHON=path chooses the interpreter.
SHELL := bash
PIP := venv/bin/python -m pip install --constraint constraints.txt

.PHONY: all extras test lint clean
all: venv/.installed
extras: venv/.extras

venv/.installed: ../setup.py constraints.txt
	venv/bin/python -m pip --version 2>/dev/null || ./make_venv.sh
	$(PIP) --editable '..[dev]'
	touch $@

# The last two pin old packages, and one imports pip while it builds, so their needs are listed here.
venv/.extras: venv/.installed
	$(PIP) espnet-s3prl amfm_decompy fastdtw gdown h5py pysptk tensorboardX wheel
	$(PIP) --no-deps --no-build-isolation parallel-wavegan s3prl-vc
	touch $@

test: extras
	cd .. && tools/venv/bin/python -m pytest --numprocesses 2 --dist worksteal

lint: all
	cd .. && tools/venv/bin/ruff check . && tools/venv/bin/ruff format --check .
	cd ../egs2/demo/vc1 && find ../../../{egs2,tests,.ci,tools/make_venv.sh} \
		\( -path '*/vc1/data' -o -path '*/vc1/dump' -o -path '*/vc1/exp' \) -prune -o \
		-type f \( -name '*.sh' -o -name run \) -print0 | \
		xargs -0 ../../../tools/venv/bin/shellcheck --external-sources
	cd .. && tools/venv/bin/mypy

clean:
	rm -rf venv bootstrap
