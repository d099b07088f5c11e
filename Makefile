PG_CONFIG ?= pg_config
GO ?= go
PREFIX ?= /usr/local
IMAGE ?= equivocal
SETUP = PG_CONFIG='$(PG_CONFIG)' GO='$(GO)' packaging/setup.sh

VERSION = $(shell sed -n "s/^default_version *= *'\(.*\)'/\1/p" sql/equivocal.control)
pg = $(shell $(PG_CONFIG) --$(1))
PG_MAJOR = $(firstword $(subst ., ,$(word 2,$(call pg,version))))
BUILD_FACTS = -X main.version=$(VERSION) -X "equivocal/internal/localpg.builtFor=$(call pg,bindir)" -X equivocal/internal/localpg.builtForMajor=$(PG_MAJOR)

OUT := build/extension
LIBRARIES := $(OUT)/equivocal.so $(OUT)/equivocal_go.so
INSTALL_SCRIPT := $(OUT)/equivocal--$(VERSION).sql
SCRIPTS := $(INSTALL_SCRIPT) $(patsubst sql/%,$(OUT)/%,sql/equivocal.control $(wildcard sql/equivocal--*--*.sql))
OBJECTS := $(patsubst pgext/%.c,build/objects/%.o,$(wildcard pgext/*.c))
# All that Go might compile or embed, and the folders, which change when a file is removed.
GO_INPUTS := $(shell find * \( -name testdata -o -name '.*' -o -path bin -o -path build -o -path dist -o -path docs \
	-o -path sql -o -path integration -o -path packaging \) -prune -o ! -name '*_test.go' ! -name '*[ :\#]*' -print)
SOURCES_SUM = $(firstword $(shell cat $(sort $(filter %.go %.s %.txt %.json go.sum,$(GO_INPUTS))) | cksum))
# pg_config's --cflags are for the compiler that built the server, which may not be this one. The headers need these.
C_FLAGS = -DEQUIVOCAL_VERSION=$(VERSION) -O2 -g -fPIC -fno-strict-aliasing -fwrapv -fexcess-precision=standard -fstack-protector-strong \
	-Wall -Wmissing-prototypes -Wdeclaration-after-statement -Wformat-security -Werror=vla -Werror=implicit-function-declaration \
	$(call pg,cppflags) -I$(call pg,includedir-server) -idirafter pgext/compat $(PG_CFLAGS)

# Moves $@.new to $@ only if they differ, so that what depends on $@ is not rebuilt.
keep_if_same = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: build extension setup demo test test-local test-image race lint linter lint-js cross image \
	install install-extension install-cli uninstall package clean FORCE

build: extension bin/equivocal

extension: $(LIBRARIES) $(SCRIPTS)

bin/equivocal: $(GO_INPUTS) sql/equivocal.control build/objects/flags
	@echo go build $@
	@CGO_ENABLED=0 $(GO) build -trimpath -o $@ -ldflags '-w $(BUILD_FACTS)' ./gocli

# PostgreSQL wakes its latches with SIGURG, so Go must not preempt with it.
LIBRARY_FLAGS = -X runtime.godebugDefault=asyncpreemptoff=1 -X equivocal/pgext/internal/engine/cache.build=$(SOURCES_SUM)
$(OUT)/equivocal_go.so: $(GO_INPUTS)
	@echo go build $@
	@CGO_ENABLED=1 $(GO) build -trimpath -buildmode=c-shared -o $@ -ldflags '-w $(LIBRARY_FLAGS)' ./pgext/lib

$(OUT)/equivocal.so: $(OBJECTS) | $(OUT)
	@$(CC) -shared -o $@ $(OBJECTS) -ldl -pthread

build/objects/%.o: pgext/%.c build/objects/flags
	@echo $(CC) -c $<
	@$(CC) $(C_FLAGS) -MMD -MP -c -o $@ $<

# A change of PG_CONFIG or of flags compiles the C module and links the CLI again. The Go library suits every version.
build/objects/flags: FORCE | build/objects
	@test -f '$(call pg,includedir-server)/postgres.h' || \
		{ echo "PostgreSQL's server headers are missing: run 'make setup', or set PG_CONFIG" >&2; exit 1; }
	@test $(PG_MAJOR) -ge 15 || { echo '$(PG_CONFIG) is of PostgreSQL $(PG_MAJOR): set PG_CONFIG to one of 15 to 18' >&2; exit 1; }
	@echo '$(CC) $(C_FLAGS)' > $@.new; $(keep_if_same)

# Scripts that a build of another version left would be installed along with these.
$(INSTALL_SCRIPT): FORCE | $(OUT)
	@rm -f $(filter-out $(SCRIPTS),$(wildcard $(OUT)/*.sql))
	@awk 'FNR == 1 && NR > 1 { print "" } 1' $(sort $(wildcard sql/parts/*.sql)) > $@.new; $(keep_if_same)

$(OUT)/equivocal--%.sql: sql/equivocal--%.sql FORCE | $(OUT)
	@awk -f sql/upgrade.awk $(sort $(wildcard sql/parts/*.sql)) $< > $@.new && $(keep_if_same)

$(OUT)/%: sql/% | $(OUT)
	@cp $< $@

$(OUT) build/objects:
	@mkdir -p $@

-include $(OBJECTS:.o=.d)

# First runs. These install what is missing, and say so beforehand.

setup:
	@$(SETUP) build

demo: setup
	@$(MAKE) --no-print-directory build
	bin/equivocal demo

test:
	@$(SETUP) test
	@$(MAKE) --no-print-directory test-local
	@if docker info > /dev/null 2>&1; then $(MAKE) --no-print-directory test-image; \
	else echo 'no container engine: the tests ran against a local cluster only'; fi

# Checks

PACKAGES = ./...
GO_TEST = EQUIVOCAL_TEST_BUILT=yes $(GO) test -trimpath -count=1 -timeout 20m -vet=off $(TESTFLAGS)
LINTER_VERSION := v2.15.0
LINTER ?= $(shell $(GO) env GOCACHE)/../equivocal/golangci-lint-$(LINTER_VERSION)/golangci-lint

test-local: build
	@echo 'testing against a local cluster of $(call pg,version)'
	$(GO_TEST) $(PACKAGES)

test-image: image
	@echo 'testing against containers of the image $(IMAGE)'
	EQUIVOCAL_TEST_IMAGE=$(IMAGE) $(GO_TEST) -tags container ./integration ./integration/image

# A race in a backend can bring the whole server down. So after the packages' own tests, this runs
# integration tests on a library that has the race detector, which works only at a low address.
RACE_OUT := build/race
# The first of these calls every SQL function; the others use threads, interrupts and caches.
RACE_TESTS := EachRoleCanDo|Stress|FirstAnswer|Shards|Threads|Stop|Cancels|Parallel|Cache|LoadGives|EachConstruct|Severity|SearchRanks|StarterIsEnough|FollowTheData
# These are long and have one goroutine, so the detector could find nothing in them.
RACE_SKIPS := WordSalad|EveryContentWord|SplicedSentences|AcrossCuts|WorkWithoutAWindow|ShippedWeights
race: build
	$(GO_TEST) -race -short -skip '$(RACE_SKIPS)' $$($(GO) list -deps ./pgext/lib | grep '^equivocal/')
	@mkdir -p $(RACE_OUT) && cp $(OUT)/equivocal.so $(SCRIPTS) $(RACE_OUT)
	$(GO) build -race -trimpath -buildmode=c-shared -o $(RACE_OUT)/equivocal_go.so \
		-ldflags '-w $(LIBRARY_FLAGS) -extldflags=-Wl,-Ttext-segment=0x10000000' ./pgext/lib
	EQUIVOCAL_TEST_EXTENSION=$(RACE_OUT) $(GO_TEST) -run '$(RACE_TESTS)' ./integration

lint: linter
	$(GO) vet -trimpath -tags container ./...
	GOFLAGS="$$GOFLAGS -trimpath" $(LINTER) run

# Only this needs Node.js.
lint-js:
	@.ci/javascript/check

# It is built outside go.mod, so that users of the driver do not inherit its dependencies.
linter:
	@test -x $(LINTER) || { echo 'building golangci-lint $(LINTER_VERSION)'; GOBIN=$(abspath $(dir $(LINTER))) \
		$(GO) install -trimpath -ldflags '-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION); }

# The command and the driver for other systems, where they need --db.
PLATFORMS ?= darwin/arm64 linux/arm64 windows/amd64
cross:
	@for platform in $(PLATFORMS); do \
		export CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		program=build/cross/$$GOOS-$$GOARCH/equivocal$$($(GO) env GOEXE); echo go build $$program; \
		$(GO) build -trimpath $(CROSS_FLAGS) ./client ./watch && \
		$(GO) build -trimpath $(CROSS_FLAGS) -o $$program -ldflags '-w -X main.version=$(VERSION)' ./gocli || exit; done

# Installing

PG_LIBRARIES = $(DESTDIR)$(call pg,pkglibdir)
PG_SCRIPTS = $(DESTDIR)$(call pg,sharedir)/extension
TREE = $(DESTDIR)$(PREFIX)
COMPLETIONS := bash:bash-completion/completions/equivocal zsh:zsh/site-functions/_equivocal fish:fish/vendor_completions.d/equivocal.fish

install: install-extension install-cli

install-extension: extension
	install -D -m 755 -t '$(PG_LIBRARIES)' $(LIBRARIES)
	install -D -m 644 -t '$(PG_SCRIPTS)' $(SCRIPTS)

# The CLI takes a copy of the extension along for its private server, so this alone needs no root.
install-cli: build
	install -D -m 755 -t '$(TREE)/bin' bin/equivocal
	install -D -m 644 -t '$(TREE)/lib/equivocal' $(LIBRARIES) $(SCRIPTS)
	@for pair in $(COMPLETIONS); do \
		bin/equivocal completion $${pair%:*} | install -D -m 644 /dev/stdin '$(TREE)'/share/$${pair#*:} || exit; done

uninstall:
	rm -f '$(PG_LIBRARIES)'/equivocal.so '$(PG_LIBRARIES)'/equivocal_go.so '$(PG_SCRIPTS)'/equivocal.control '$(PG_SCRIPTS)'/equivocal--*.sql
	rm -rf '$(TREE)/bin/equivocal' '$(TREE)/lib/equivocal'
	@for pair in $(COMPLETIONS); do rm -f '$(TREE)'/share/$${pair#*:}; done

package: build
	@packaging/package.sh $(VERSION) $(PG_MAJOR)

# From this machine's own build and Debian packages; no registry is needed.
image: package
	@packaging/base-image.sh equivocal-base
	docker build --quiet --tag $(IMAGE) --build-arg BASE=equivocal-base --build-arg BUILDER=equivocal-base \
		--build-arg PG_MAJOR=$(PG_MAJOR) --build-arg PREBUILT=yes .

clean:
	rm -rf bin build dist
