# Builds the native code into the class folder, from where Maven packs it into the jar.
CFLAGS ?= -O2 -g
VERSION ?= 0
FLAGS := -std=gnu11 -Wall -Wextra -Werror -D_GNU_SOURCE -fPIC -fno-plt -fvisibility=hidden -pthread \
	-ffile-prefix-map=$(CURDIR)/= -Isrc/main/c/include

SDK := target/classes/io/ttcensus/probe/sdk
DEMO := target/classes/io/ttcensus/bundle/demo-decode
HEADERS := $(wildcard src/main/c/*/*.h)
objects = $(patsubst src/main/c/%.c,target/native/%.o,$(wildcard src/main/c/$(1)/*.c))
PROBE := $(call objects,probe)

all: $(SDK)/include/ttcensus.h $(SDK)/lib/libttcensus.so $(SDK)/lib/libttcensus.a $(SDK)/lib/pkgconfig/ttcensus.pc $(DEMO)

target/native/%.o: src/main/c/%.c $(HEADERS) Makefile
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(FLAGS) -c $< -o $@

target/native/demo/kernels.o: FLAGS += -O3

$(SDK)/include/%.h: src/main/c/include/%.h
	install -D -m 644 $< $@

# nodelete: exiting threads and fork call into the library, so dlclose must not unload it.
$(SDK)/lib/libttcensus.so: $(PROBE)
	mkdir -p $(@D)
	$(CC) -shared -pthread -Wl,-soname,libttcensus.so,-z,nodelete,-z,now,-Bsymbolic-functions $^ -o $@

$(SDK)/lib/libttcensus.a: $(PROBE)
	mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^

$(SDK)/lib/pkgconfig/%.pc: src/main/pkgconfig/%.pc Makefile
	mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< > $@

$(DEMO): $(call objects,demo) $(PROBE)
	mkdir -p $(@D)
	$(CC) -pthread $^ -lm -o $@
