// The Verilator testbench of fir_symmetric: its ports and promises. The checks are in bench.h.
// Written by Gatewright. Run it with `make`.

#include "bench.h"

int main(int argc, char** argv) {
    Bench bench(argc, argv);
    Vdut& dut = bench.dut;

    bench.add_clock(dut.clk, dut.rst, 2000);  // 250 MHz

    bench.sources.emplace_back(Stream{
        "s_axis", 16, &dut.s_axis_tdata, &dut.s_axis_tvalid,
        &dut.s_axis_tready, /* no tlast */ nullptr,
        {
            {"sample", 0, 16, Signed},
        }});

    bench.sinks.emplace_back(Stream{
        "m_axis", 40, &dut.m_axis_tdata, &dut.m_axis_tvalid,
        &dut.m_axis_tready, /* no tlast */ nullptr,
        {
            {"sample", 0, 36, Signed},
        }});

    bench.latency = 12;
    bench.items_per_clock = 1.0;
    bench.lanes = 1;
    return bench.run();
}
