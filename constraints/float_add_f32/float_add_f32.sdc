# The clocks of float_add_f32, with periods in nanoseconds. Written by Gatewright.
create_clock -name clk -period 5.000 [get_ports clk]
