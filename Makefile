# `make bench` and `make test` do their own set-up. Options go through ARGS:
#   make bench ARGS="curve25519 --cc gcc"
# `make lib` needs CMake and no Python. There, ARGS are CMake's.
BIN := .venv/bin
BUILD := build/lib
PREFIX := /usr/local
C_FILES = $(shell find crypto_scalarmult lib scripts tests -name '*.[ch]' -type f)

.PHONY: bench test quick lint deep format lib install-lib million

bench:
	@scripts/setup bench
	@$(BIN)/scalarbench bench --report $(ARGS)

test: lint
	$(BIN)/pytest --numprocesses=auto --dist=worksteal $(ARGS)

# About a minute on two cores: the tests that start no other program.
quick: lint
	$(BIN)/pytest --numprocesses=auto --dist=worksteal --quick -rfE $(ARGS)

lint:
	@scripts/setup test
	$(BIN)/ruff check scripts tests
	$(BIN)/ruff format --check scripts tests
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/mypy

deep:
	@scripts/setup test
	$(BIN)/scalarbench check --deep $(ARGS)

format:
	@scripts/setup test
	$(BIN)/ruff format scripts tests
	@$(BIN)/clang-format -i $(C_FILES)

# xargs splits ARGS at spaces outside quotes, as a shell would, but leaves a list's semicolons alone.
lib:
	printf '%s' "$$ARGS" | xargs cmake -S lib -B "$(BUILD)" -DCMAKE_INSTALL_PREFIX="$(PREFIX)"
	cmake --build "$(BUILD)" --parallel "$$(nproc)"

install-lib: lib
	cmake --install "$(BUILD)"

# RFC 7748's test of a million iterations, at each level of this CPU. It takes several minutes.
million: lib
	cmake --build "$(BUILD)" --target scalarmult_iterate
	"$(BUILD)/scalarmult_iterate" 1000000
