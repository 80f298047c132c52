# Runs the testbench of fir_symmetric. Written by Gatewright.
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
SOURCES = ../../hdl-out/fir_symmetric/fir_symmetric.v ../../hdl-out/fir_symmetric/fir_symmetric__mul_s18_s18_in3.v ../../hdl-out/fir_symmetric/fir_symmetric__mul_s18_s18_in2.v ../../hdl-out/fir_symmetric/fir_symmetric__filter.v ../../hdl-out/fir_symmetric/MULT18X18D.v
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
VERILATE = --cc --exe --build --prefix Vdut --top-module fir_symmetric -o bench --no-MMD --no-skip-identical \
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
	sources=$$(cksum $(SOURCES) fir_symmetric_tb.cpp bench.h streams.h); \
	if [ "$$flags" != "$$(cat "$$OBJECTS/flags" 2>/dev/null)" ]; then \
	    rm -rf "$$OBJECTS"; mkdir "$$OBJECTS"; \
	elif [ -x "$$OBJECTS/bench" ] && [ "$$sources" = "$$(cat "$$OBJECTS/sources")" ]; then \
	    exit; \
	fi; \
	echo "Compiling fir_symmetric with Verilator"; \
	: > "$$OBJECTS/sources"; rm -f "$$OBJECTS/flags"; \
	work=$$(CDPATH= cd "$$OBJECTS" && pwd -P); \
	case "$$work" in *[!A-Za-z0-9_./+-]*) \
	    work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; trap 'exit 1' INT TERM;; \
	esac; \
	cp fir_symmetric_tb.cpp bench.h streams.h "$$work"; \
	MAKEFLAGS= verilator $(VERILATE) --build-jobs $(JOBS) -MAKEFLAGS "-o Vdut.mk" --Mdir "$$work" \
	    $(SOURCES) "$$work/fir_symmetric_tb.cpp" > "$$OBJECTS/log"; \
	[ "$$work" -ef "$$OBJECTS" ] || cp "$$work/bench" "$$OBJECTS"; \
	printf '%s\n' "$$sources" > "$$OBJECTS/sources"; printf '%s\n' "$$flags" > "$$OBJECTS/flags"

icarus-build:
	@set -e; work="$$BUILD/icarus"; mkdir -p "$$work"; \
	sources=$$(iverilog -V 2>&1 | sed -n 1p; echo $(IVERILOG_FLAGS); cksum $(SOURCES) fir_symmetric_tb.v); \
	if [ -f "$$work/bench.vvp" ] && [ "$$sources" = "$$(cat "$$work/sources")" ]; then exit; fi; \
	echo "Compiling fir_symmetric with Icarus"; \
	: > "$$work/sources"; \
	iverilog -g2005 $(IVERILOG_FLAGS) -s fir_symmetric_tb -o "$$work/bench.vvp" fir_symmetric_tb.v $(SOURCES); \
	printf '%s\n' "$$sources" > "$$work/sources"

record-folder:
	@[ -z "$$RECORD" ] || mkdir -p "$$RECORD"
	@[ ! "$$RECORD" -ef "$$VECTORS" ] || { echo "FAIL: RECORD would overwrite the expected beats"; exit 1; }

clean:
	@[ ! -d "$$BUILD" ] || rm -rf "$$BUILD/verilator" "$$BUILD/verilator-waves" "$$BUILD/icarus"
	@rmdir "$$BUILD" 2>/dev/null || true
