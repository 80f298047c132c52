.PHONY: icarus verilator

icarus:
	@iverilog -g2005 -s clocked_bench -o bench.vvp bench.v $(SOURCES)
	@vvp -N bench.vvp

# The runs are short, so the C++ is not optimised.
verilator:
	@MAKEFLAGS= verilator --cc --exe --build --top-module bench --x-assign unique --x-initial unique \
	    -Wno-fatal -Wno-lint -Wno-style -MAKEFLAGS "-s OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" \
	    bench.v $(SOURCES) main.cpp > build.log
	@obj_dir/Vbench
