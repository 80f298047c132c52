# The clocks of fir_symmetric, with periods in nanoseconds. Written by Gatewright.
create_clock -name clk -period 4.000 [get_ports clk]
