# Runs the testbench of float_add_f32. Written by Gatewright.
#
#   make          in Verilator
#   make icarus   in Icarus Verilog
#   make clean
#
# Set the variables below on the command line, as in `make SEED=7 WAVES=run.vcd`.

# The seed of the initial state, the gaps and the stalls.
SEED = 1
# A VCD file to write.
WAVES =
# The folder that holds the vector files.
VECTORS = .
# A folder in which to write the beats that the design gave.
RECORD =
# How many cycles without a beat count as a hang.
TIMEOUT = 100208
# The Verilog under test, as shell words, and any further flags that it needs.
SOURCES = ../../hdl-out/float_add_f32/float_add_f32.v ../../hdl-out/float_add_f32/float_add_f32__sub_or8.v ../../hdl-out/float_add_f32/float_add_f32__sub_or8_2.v ../../hdl-out/float_add_f32/float_add_f32__add_xor29.v ../../hdl-out/float_add_f32/float_add_f32__keep.v ../../hdl-out/float_add_f32/float_add_f32__add.v
VERILATOR_FLAGS =
IVERILOG_FLAGS =
# The folder for objects, and how many to compile at once (0 is one a core).
BUILD = build
JOBS = 0

# A checkout's own tools come first.
TOOLS := $(shell until [ -d .tools/bin ] || [ . -ef .. ]; do cd -P .. || exit; done; \
                 [ -d .tools/bin ] && echo "$$PWD/.tools/bin:")
export PATH := $(TOOLS)$(PATH)

# Paths reach the recipes through the environment, so they may hold spaces and quotes.
export SEED WAVES VECTORS RECORD TIMEOUT BUILD
export OBJECTS = $(BUILD)/verilator$(if $(WAVES),-waves)
RUN = "+seed=$$SEED" "+timeout=$$TIMEOUT" "+vectors=$$VECTORS" \
      $(if $(RECORD),"+record=$$RECORD") $(if $(WAVES),"+waves=$$WAVES")

# Verilator's library is most of the compile time and little of the run time, so it is barely optimised.
VERILATE = --cc --exe --build --prefix Vdut --top-module float_add_f32 -o bench --no-MMD --no-skip-identical \
           --timescale 1ns/1ps --x-assign unique --x-initial unique -Wno-fatal -Wno-lint -Wno-style \
           -MAKEFLAGS "-s OPT_FAST=-O1 OPT_GLOBAL=-Og" $(if $(WAVES),--trace) $(VERILATOR_FLAGS)

.PHONY: verilator icarus clean verilator-build icarus-build record-folder

verilator: verilator-build record-folder
	@"$$OBJECTS/bench" $(RUN)

icarus: icarus-build record-folder
	@vvp -N "$$BUILD/icarus/bench.vvp" $(RUN)

# A build is current if its tool, its flags and its sources' checksums are. Verilator cannot compile
# in a path with spaces or other characters special to make, so it then gets a temporary folder.
# `-o Vdut.mk` keeps the objects of Verilator's library when only the sources have changed.
verilator-build:
	@set -e; mkdir -p "$$OBJECTS"; \
	flags=$$(verilator --version && echo $(VERILATE)); \
	sources=$$(cksum $(SOURCES) float_add_f32_tb.cpp bench.h streams.h); \
	if [ "$$flags" != "$$(cat "$$OBJECTS/flags" 2>/dev/null)" ]; then \
	    rm -rf "$$OBJECTS"; mkdir "$$OBJECTS"; \
	elif [ -x "$$OBJECTS/bench" ] && [ "$$sources" = "$$(cat "$$OBJECTS/sources")" ]; then \
	    exit; \
	fi; \
	echo "Compiling float_add_f32 with Verilator"; \
	: > "$$OBJECTS/sources"; rm -f "$$OBJECTS/flags"; \
	work=$$(CDPATH= cd "$$OBJECTS" && pwd -P); \
	case "$$work" in *[!A-Za-z0-9_./+-]*) \
	    work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; trap 'exit 1' INT TERM;; \
	esac; \
	cp float_add_f32_tb.cpp bench.h streams.h "$$work"; \
	MAKEFLAGS= verilator $(VERILATE) --build-jobs $(JOBS) -MAKEFLAGS "-o Vdut.mk" --Mdir "$$work" \
	    $(SOURCES) "$$work/float_add_f32_tb.cpp" > "$$OBJECTS/log"; \
	[ "$$work" -ef "$$OBJECTS" ] || cp "$$work/bench" "$$OBJECTS"; \
	printf '%s\n' "$$sources" > "$$OBJECTS/sources"; printf '%s\n' "$$flags" > "$$OBJECTS/flags"

icarus-build:
	@set -e; work="$$BUILD/icarus"; mkdir -p "$$work"; \
	sources=$$(iverilog -V 2>&1 | sed -n 1p; echo $(IVERILOG_FLAGS); cksum $(SOURCES) float_add_f32_tb.v); \
	if [ -f "$$work/bench.vvp" ] && [ "$$sources" = "$$(cat "$$work/sources")" ]; then exit; fi; \
	echo "Compiling float_add_f32 with Icarus"; \
	: > "$$work/sources"; \
	iverilog -g2005 $(IVERILOG_FLAGS) -s float_add_f32_tb -o "$$work/bench.vvp" float_add_f32_tb.v $(SOURCES); \
	printf '%s\n' "$$sources" > "$$work/sources"

record-folder:
	@[ -z "$$RECORD" ] || mkdir -p "$$RECORD"
	@[ ! "$$RECORD" -ef "$$VECTORS" ] || { echo "FAIL: RECORD would overwrite the expected beats"; exit 1; }

clean:
	@[ ! -d "$$BUILD" ] || rm -rf "$$BUILD/verilator" "$$BUILD/verilator-waves" "$$BUILD/icarus"
	@rmdir "$$BUILD" 2>/dev/null || true
