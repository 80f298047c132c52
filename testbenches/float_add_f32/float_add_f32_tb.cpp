// The Verilator testbench of float_add_f32: its ports and promises. The checks are in bench.h.
// Written by Gatewright. Run it with `make`.

#include "bench.h"

int main(int argc, char** argv) {
    Bench bench(argc, argv);
    Vdut& dut = bench.dut;

    bench.add_clock(dut.clk, dut.rst, 2500);  // 200 MHz

    bench.sources.emplace_back(Stream{
        "s_axis", 64, &dut.s_axis_tdata, &dut.s_axis_tvalid,
        &dut.s_axis_tready, /* no tlast */ nullptr,
        {
            {"a", 0, 32, Unsigned, /* tolerance */ 0, /* fraction bits */ 23, /* flushes */ false},
            {"b", 32, 32, Unsigned, /* tolerance */ 0, /* fraction bits */ 23, /* flushes */ false},
        }});

    bench.sinks.emplace_back(Stream{
        "m_axis", 32, &dut.m_axis_tdata, &dut.m_axis_tvalid,
        &dut.m_axis_tready, /* no tlast */ nullptr,
        {
            {"result", 0, 32, Unsigned, /* tolerance */ 0, /* fraction bits */ 23, /* flushes */ false},
        }});

    bench.latency = 12;
    bench.items_per_clock = 1.0;
    bench.lanes = 1;
    return bench.run();
}
