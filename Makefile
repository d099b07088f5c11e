PG_CONFIG ?= pg_config
GO ?= go
PREFIX ?= /usr/local

VERSION = $(shell sed -n "s/^default_version *= *'\(.*\)'/\1/p" sql/equivocal.control)
pg = $(shell $(PG_CONFIG) --$(1))

OUT := build/extension
LIBRARIES := $(OUT)/equivocal.so $(OUT)/equivocal_go.so
INSTALL_SCRIPT := $(OUT)/equivocal--$(VERSION).sql
SCRIPTS := $(INSTALL_SCRIPT) $(patsubst sql/%,$(OUT)/%,sql/equivocal.control $(wildcard sql/equivocal--*--*.sql))
OBJECTS := $(patsubst pgext/%.c,build/objects/%.o,$(wildcard pgext/*.c))
C_FLAGS = $(call pg,cflags) $(call pg,cflags_sl) $(call pg,cppflags) -I$(call pg,includedir-server) $(PG_CFLAGS)

# Moves $@.new to $@ only if they differ, so that what depends on $@ is not rebuilt.
keep_if_same = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: build extension install uninstall clean FORCE

build: extension bin/equivocal

extension: $(LIBRARIES) $(SCRIPTS)

# Go knows best what is out of date, so it is always asked.
bin/equivocal: FORCE
	CGO_ENABLED=0 $(GO) build -trimpath -o $@ \
		-ldflags '-w -X main.version=$(VERSION) -X "equivocal/server.builtFor=$(call pg,bindir)"' ./gocli

# PostgreSQL wakes its latches with SIGURG, so Go must not preempt with it.
$(OUT)/equivocal_go.so: FORCE
	CGO_ENABLED=1 $(GO) build -trimpath -buildmode=c-shared -o $@ \
		-ldflags '-w -X runtime.godebugDefault=asyncpreemptoff=1' ./pgext/lib

$(OUT)/equivocal.so: $(OBJECTS) | $(OUT)
	$(CC) -shared -o $@ $(OBJECTS) -ldl -pthread

build/objects/%.o: pgext/%.c build/objects/flags
	@echo $(CC) -c $<
	@$(CC) $(C_FLAGS) -MMD -MP -c -o $@ $<

# A change of PG_CONFIG or of flags compiles everything again.
build/objects/flags: FORCE | build/objects
	@test -f '$(call pg,includedir-server)/postgres.h' || \
		{ echo "PostgreSQL's server headers are missing: run 'make setup', or set PG_CONFIG" >&2; exit 1; }
	@echo '$(CC) $(C_FLAGS)' > $@.new; $(keep_if_same)

$(INSTALL_SCRIPT): FORCE | $(OUT)
	@awk 'FNR == 1 && NR > 1 { print "" } 1' $(sort $(wildcard sql/parts/*.sql)) > $@.new; $(keep_if_same)

$(OUT)/%: sql/% | $(OUT)
	cp $< $@

$(OUT) build/objects:
	@mkdir -p $@

-include $(OBJECTS:.o=.d)

clean:
	rm -rf bin build dist
