# VARIANT=asan builds everything again under build/asan, with AddressSanitizer and UBSan.
VARIANT ?=
OUT := build$(if $(VARIANT),/$(VARIANT))

CFLAGS ?= -O2 -g
asan_FLAGS := -O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
PUBLIC := $(addprefix -I,runtime/include $(wildcard bindings/*/include))
# Runs repeat to the bit only if the compiler never fuses a multiply with an add.
COMMON := -ffp-contract=off -fno-math-errno -fPIC -fvisibility=hidden -MMD -MP $(PUBLIC) $($(VARIANT)_FLAGS)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow

objects = $(patsubst %,$(OUT)/obj/%.o,$(wildcard $(1)))
CORE := $(call objects,runtime/*/*.c)

.PHONY: all
all: $(OUT)/libskulk-core.a

$(OUT)/obj/runtime/%: FLAGS = -Iruntime $(WARNINGS)

$(OUT)/obj/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $(COMMON) $(FLAGS) -c $< -o $@

# One object with its hidden symbols made local, so that none can clash with a host's.
$(OUT)/libskulk-core.a: $(CORE)
	$(LD) -r $^ -o $(@:.a=.o)
	objcopy --localize-hidden $(@:.a=.o)
	$(AR) rcs $@ $(@:.a=.o)

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
