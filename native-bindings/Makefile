# Builds the native code into the class folder, from where Maven packs it into the jar.
CFLAGS ?= -O2 -g
VERSION ?= 0
FLAGS := -std=gnu11 -Wall -Wextra -Werror -D_GNU_SOURCE -fPIC -fno-plt -fvisibility=hidden -pthread \
	-ffile-prefix-map=$(CURDIR)/= -Isrc/main/c/include -Isrc/main/c/probe

SDK := target/classes/io/ttcensus/probe/sdk
DEMO := target/classes/io/ttcensus/bindings/sdk/demo-decode
DEMO_SERVER := target/classes/io/ttcensus/bindings/sdk/demo-server
HEADERS := $(wildcard src/main/c/*/*.h src/main/c/probe/*/*.h)
objects = $(patsubst src/main/c/%.c,target/native/%.o,$(wildcard src/main/c/$(1)/*.c))
PROBE := $(call objects,probe/*)
WRAPPERS := $(sort $(wildcard src/main/c/pn_tt/wrap_*.c))
WRAPPED := $(shell sed -n 's/^WRAP.[^,]*, \([^,]*\),.*/\1/p' $(WRAPPERS))
WRAPS := $(foreach name,$(WRAPPED),-Wl,--wrap=$(name),--undefined=$(name))
ADAPTER := $(filter-out target/native/pn_tt/wrap_%,$(call objects,pn_tt)) $(WRAPPED:%=target/native/wrappers/%.o)
PYTHON := $(patsubst src/main/%,$(SDK)/%,$(shell find src/main/python -name '*.py' -o -name py.typed -o -name '*.toml'))

# The package carries its own libraries, so that it works wherever it is copied. A probe has one current workload, so
# ttnn's card times get a second probe. Its other soname keeps tools that merge equal files from making the two one.
SHARED := $(SDK)/lib/libttcensus.so $(addprefix $(SDK)/python/ttcensus/,libttcensus.so libttcensus-realtime.so)

all: $(SDK)/include/ttcensus.h $(SHARED) $(PYTHON) $(DEMO) $(DEMO_SERVER) \
	$(foreach name,ttcensus ttcensus-pn-tt,$(SDK)/lib/lib$(name).a $(SDK)/lib/pkgconfig/$(name).pc)

target/native/%.o: src/main/c/%.c $(HEADERS) Makefile
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(FLAGS) -c $< -o $@

target/native/wrappers/%.o: $(WRAPPERS) $(HEADERS) Makefile
	mkdir -p $(@D)
	echo 'extern __typeof__(__wrap_$*) __wrap_$*;' | $(CC) $(CFLAGS) $(FLAGS) $(WRAPPERS:%=-include %) -xc -c - -o $@

target/native/probe/api/submit.o: FLAGS += -fexceptions
target/native/demo/kernels.o: FLAGS += -O3

$(SDK)/include/%.h: src/main/c/include/%.h
	install -D -m 644 $< $@

# nodelete: exiting threads and fork call into the library, so dlclose must not unload it.
$(SHARED): $(PROBE)
	mkdir -p $(@D)
	$(CC) -shared -pthread -Wl,-soname,$(@F),-z,nodelete,-z,now,-Bsymbolic-functions $^ -o $@

$(SDK)/lib/libttcensus.a: $(PROBE)
$(SDK)/lib/libttcensus-pn-tt.a: $(ADAPTER)
$(SDK)/lib/%.a:
	mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^

$(SDK)/lib/pkgconfig/%.pc: src/main/pkgconfig/%.pc $(WRAPPERS) Makefile
	mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/; s/@WRAPS@/$(WRAPS)/' $< > $@

$(SDK)/python/%: src/main/python/% Makefile
	mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< > $@

$(DEMO): $(call objects,demo) $(PROBE)
	mkdir -p $(@D)
	$(CC) -pthread $^ -lm -o $@

$(DEMO_SERVER): $(call objects,demo_server) $(PROBE)
	mkdir -p $(@D)
	$(CC) -pthread -Wl,--wrap=clock_gettime $^ -lm -o $@

# Fails if the files of the probe and the pn_tt adapter use each other in a cycle, by #include or by symbol, or if one of
# the probe's folders includes a higher one. NAME.c and NAME.h count as one file.
.PHONY: layers
layers: SHELL := bash
layers: .SHELLFLAGS := -e -o pipefail -c
layers: $(PROBE) $(call objects,pn_tt)
	{ grep -H '^ *# *include *"' src/main/c/probe/*/*.[ch] src/main/c/pn_tt/*.[ch] | \
	  sed -E 's|.*/(.*)\.[ch]:.*["/](.*)\.h".*|\2 \1|'; \
	  nm -A -P -g $^ | sed -E 's|.*/(.*)\.o:|\1|' | \
	  awk '$$3 ~ /^[Uvw]$$/ { user[NR] = $$1; used[NR] = $$2; next } { owner[$$2] = $$1 } \
	       END { for (i in used) if (used[i] in owner) print owner[used[i]], user[i] }'; \
	} | sort -u | tsort > target/native/layers
	{ echo base segment segment record record api; grep -H '^ *# *include *".*/' src/main/c/probe/*/*.[ch] | \
	  sed -E 's|.*/(.*)/.*\.[ch]:.*"(.*)/.*|\2 \1|'; } | tsort > /dev/null
