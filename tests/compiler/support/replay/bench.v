// Rows change as the clock falls, and outputs are compared just before it rises.
module bench (input wire clk);
    integer row = 0;
    reg started = 0;
    always @(posedge clk) started <= 1;
    always @(negedge clk) if (started) begin
        row <= row + 1;
        if (row == ROWS) begin
            $display("PLAYED");
            $finish;
        end
    end
    generate
        PLAYERS
    endgenerate
endmodule

`ifndef VERILATOR
module clocked_bench;
    reg clk = 0;
    always #1 clk = !clk;
    bench played (clk);
endmodule
`endif
