// A symmetric FIR as an engineer would write it: pre-adders, inferred multipliers and an adder tree, with a
// register after each. It has no handshake and no reset. TAPS holds the first half of the taps, h[0] lowest.
module plain_symmetric #(
    parameter HALF = 32,
    parameter [18*HALF-1:0] TAPS = 0,
    parameter SUM_BITS = 37
) (
    input wire clk,
    input wire signed [15:0] x,
    output wire signed [SUM_BITS-1:0] y
);
    // A heap: the products are the leaves, and node 1 is the whole sum.
    wire signed [SUM_BITS-1:0] tree[1:2*HALF-1];
    wire signed [15:0] line[0:2*HALF];
    assign line[0] = x;
    assign y = tree[1];

    genvar k;
    generate
        for (k = 0; k < 2 * HALF; k = k + 1) begin : delay
            reg signed [15:0] sample;
            always @(posedge clk) sample <= line[k];
            assign line[k+1] = sample;
        end
        for (k = 0; k < HALF; k = k + 1) begin : tap
            reg signed [16:0] pair;
            reg signed [34:0] product;
            always @(posedge clk) begin
                pair <= line[k+1] + line[2*HALF-k];
                product <= pair * $signed(TAPS[18*k+:18]);
            end
            assign tree[HALF+k] = product;
        end
        for (k = 1; k < HALF; k = k + 1) begin : adder
            reg signed [SUM_BITS-1:0] sum;
            always @(posedge clk) sum <= tree[2*k] + tree[2*k+1];
            assign tree[k] = sum;
        end
    endgenerate
endmodule
