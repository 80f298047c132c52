// Gatewright's simulation model of the ECP5's 18-kbit block RAM. Do not synthesise it.
// Port A writes and both ports read, which covers what Gatewright emits and what Yosys infers from its Verilog.
// Reading through port B what port A is writing gives an unknown word, as it may on the device.
`ifndef GATEWRIGHT_DP16KD
`define GATEWRIGHT_DP16KD
module DP16KD #(
    parameter DATA_WIDTH_A = 18,
    parameter DATA_WIDTH_B = 18,
    parameter [47:0] REGMODE_A = "NOREG",
    parameter [47:0] REGMODE_B = "NOREG",
    parameter [119:0] WRITEMODE_A = "NORMAL",
    parameter [119:0] WRITEMODE_B = "NORMAL",
    parameter [39:0] RESETMODE = "SYNC",
    parameter [39:0] ASYNC_RESET_RELEASE = "SYNC",
    parameter [39:0] CSDECODE_A = "0b000",
    parameter [39:0] CSDECODE_B = "0b000",
    parameter [31:0] CLKAMUX = "CLKA",
    parameter [31:0] CLKBMUX = "CLKB",
    parameter [63:0] GSR = "ENABLED",
    parameter [319:0]
        INITVAL_00 = 0, INITVAL_01 = 0, INITVAL_02 = 0, INITVAL_03 = 0, INITVAL_04 = 0, INITVAL_05 = 0,
        INITVAL_06 = 0, INITVAL_07 = 0, INITVAL_08 = 0, INITVAL_09 = 0, INITVAL_0A = 0, INITVAL_0B = 0,
        INITVAL_0C = 0, INITVAL_0D = 0, INITVAL_0E = 0, INITVAL_0F = 0, INITVAL_10 = 0, INITVAL_11 = 0,
        INITVAL_12 = 0, INITVAL_13 = 0, INITVAL_14 = 0, INITVAL_15 = 0, INITVAL_16 = 0, INITVAL_17 = 0,
        INITVAL_18 = 0, INITVAL_19 = 0, INITVAL_1A = 0, INITVAL_1B = 0, INITVAL_1C = 0, INITVAL_1D = 0,
        INITVAL_1E = 0, INITVAL_1F = 0, INITVAL_20 = 0, INITVAL_21 = 0, INITVAL_22 = 0, INITVAL_23 = 0,
        INITVAL_24 = 0, INITVAL_25 = 0, INITVAL_26 = 0, INITVAL_27 = 0, INITVAL_28 = 0, INITVAL_29 = 0,
        INITVAL_2A = 0, INITVAL_2B = 0, INITVAL_2C = 0, INITVAL_2D = 0, INITVAL_2E = 0, INITVAL_2F = 0,
        INITVAL_30 = 0, INITVAL_31 = 0, INITVAL_32 = 0, INITVAL_33 = 0, INITVAL_34 = 0, INITVAL_35 = 0,
        INITVAL_36 = 0, INITVAL_37 = 0, INITVAL_38 = 0, INITVAL_39 = 0, INITVAL_3A = 0, INITVAL_3B = 0,
        INITVAL_3C = 0, INITVAL_3D = 0, INITVAL_3E = 0, INITVAL_3F = 0
) (
    input wire CLKA, CEA, OCEA, WEA, RSTA, CSA0, CSA1, CSA2,
    input wire CLKB, CEB, OCEB, WEB, RSTB, CSB0, CSB1, CSB2,
    input wire
        ADA0, ADA1, ADA2, ADA3, ADA4, ADA5, ADA6, ADA7, ADA8, ADA9, ADA10, ADA11, ADA12, ADA13, ADB0, ADB1,
        ADB2, ADB3, ADB4, ADB5, ADB6, ADB7, ADB8, ADB9, ADB10, ADB11, ADB12, ADB13, DIA0, DIA1, DIA2, DIA3,
        DIA4, DIA5, DIA6, DIA7, DIA8, DIA9, DIA10, DIA11, DIA12, DIA13, DIA14, DIA15, DIA16, DIA17, DIB0,
        DIB1, DIB2, DIB3, DIB4, DIB5, DIB6, DIB7, DIB8, DIB9, DIB10, DIB11, DIB12, DIB13, DIB14, DIB15,
        DIB16, DIB17,
    output wire
        DOA0, DOA1, DOA2, DOA3, DOA4, DOA5, DOA6, DOA7, DOA8, DOA9, DOA10, DOA11, DOA12, DOA13, DOA14,
        DOA15, DOA16, DOA17, DOB0, DOB1, DOB2, DOB3, DOB4, DOB5, DOB6, DOB7, DOB8, DOB9, DOB10, DOB11,
        DOB12, DOB13, DOB14, DOB15, DOB16, DOB17
);
    wire [13:0] address_a = {
        ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0};
    wire [13:0] address_b = {
        ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0};
    wire [35:0] write_data = {
        DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4, DIB3,
        DIB2, DIB1, DIB0, DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
        DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
    wire writing = CEA && WEA;

    reg [8:0] bytes[0:2047];
    reg [35:0] sensed_a, sensed_b, held_a, held_b;
    reg [20479:0] rows;
    integer index;

    // A row has sixteen 20-bit slots of two bytes each.
    initial begin
        rows = {
            INITVAL_3F, INITVAL_3E, INITVAL_3D, INITVAL_3C, INITVAL_3B, INITVAL_3A, INITVAL_39, INITVAL_38,
            INITVAL_37, INITVAL_36, INITVAL_35, INITVAL_34, INITVAL_33, INITVAL_32, INITVAL_31, INITVAL_30,
            INITVAL_2F, INITVAL_2E, INITVAL_2D, INITVAL_2C, INITVAL_2B, INITVAL_2A, INITVAL_29, INITVAL_28,
            INITVAL_27, INITVAL_26, INITVAL_25, INITVAL_24, INITVAL_23, INITVAL_22, INITVAL_21, INITVAL_20,
            INITVAL_1F, INITVAL_1E, INITVAL_1D, INITVAL_1C, INITVAL_1B, INITVAL_1A, INITVAL_19, INITVAL_18,
            INITVAL_17, INITVAL_16, INITVAL_15, INITVAL_14, INITVAL_13, INITVAL_12, INITVAL_11, INITVAL_10,
            INITVAL_0F, INITVAL_0E, INITVAL_0D, INITVAL_0C, INITVAL_0B, INITVAL_0A, INITVAL_09, INITVAL_08,
            INITVAL_07, INITVAL_06, INITVAL_05, INITVAL_04, INITVAL_03, INITVAL_02, INITVAL_01, INITVAL_00};
        for (index = 0; index < 2048; index = index + 1) bytes[index] = rows[index/2*20+index%2*9+:9];
    end

    // The low address pins pick a narrower word. Words of under 9 bits skip each byte's ninth bit.
    function [35:0] word_at(input [13:0] address, input integer width);
        reg [8:0] one;
        begin
            one = bytes[address[13:3]];
            case (width)
                36: word_at = {
                    bytes[{address[13:5], 2'd3}], bytes[{address[13:5], 2'd2}],
                    bytes[{address[13:5], 2'd1}], bytes[{address[13:5], 2'd0}]};
                18: word_at = {18'bx, bytes[{address[13:4], 1'd1}], bytes[{address[13:4], 1'd0}]};
                9: word_at = {27'bx, one};
                4: word_at = {32'bx, one[{1'b0, address[2], 2'd0}+:4]};
                2: word_at = {34'bx, one[{1'b0, address[2:1], 1'd0}+:2]};
                default: word_at = {35'bx, one[{1'b0, address[2:0]}]};
            endcase
        end
    endfunction

    // At 18 and 36 bits, the low address pins enable each byte.
    always @(posedge CLKA) if (writing) case (DATA_WIDTH_A)
        36: begin
            if (ADA0) bytes[{address_a[13:5], 2'd0}] <= write_data[8:0];
            if (ADA1) bytes[{address_a[13:5], 2'd1}] <= write_data[17:9];
            if (ADA2) bytes[{address_a[13:5], 2'd2}] <= write_data[26:18];
            if (ADA3) bytes[{address_a[13:5], 2'd3}] <= write_data[35:27];
        end
        18: begin
            if (ADA0) bytes[{address_a[13:4], 1'd0}] <= write_data[8:0];
            if (ADA1) bytes[{address_a[13:4], 1'd1}] <= write_data[17:9];
        end
        9: bytes[address_a[13:3]] <= write_data[8:0];
        4: bytes[address_a[13:3]][{1'b0, address_a[2], 2'd0}+:4] <= write_data[3:0];
        2: bytes[address_a[13:3]][{1'b0, address_a[2:1], 1'd0}+:2] <= write_data[1:0];
        default: bytes[address_a[13:3]][{1'b0, address_a[2:0]}] <= write_data[0];
    endcase

    always @(posedge CLKA) begin
        if (RSTA) sensed_a <= 36'd0;
        else if (writing && WRITEMODE_A == "WRITETHROUGH") sensed_a <= write_data;
        else if (CEA && (!WEA || WRITEMODE_A == "READBEFOREWRITE")) sensed_a <= word_at(address_a, DATA_WIDTH_A);
        if (RSTA) held_a <= 36'd0;
        else if (OCEA) held_a <= sensed_a;
    end

    localparam WIDER = DATA_WIDTH_A > DATA_WIDTH_B ? DATA_WIDTH_A : DATA_WIDTH_B;
    localparam FOOT = WIDER == 36 ? 5 : WIDER == 18 ? 4 : WIDER == 9 ? 3 : WIDER / 2;
    wire stores = writing && (DATA_WIDTH_A < 18 || ADA0 || ADA1 || (DATA_WIDTH_A == 36 && (ADA2 || ADA3)));
    wire collides = stores && address_a[13:FOOT] == address_b[13:FOOT];

    always @(posedge CLKB) begin
        if (RSTB) sensed_b <= 36'd0;
        else if (CEB) sensed_b <= collides ? 36'bx : word_at(address_b, DATA_WIDTH_B);
        if (RSTB) held_b <= 36'd0;
        else if (OCEB) held_b <= sensed_b;
    end

    // At 36 bits the low half of port B's word comes out on port A's pins.
    wire [35:0] word_a = REGMODE_A == "OUTREG" ? held_a : sensed_a;
    wire [35:0] word_b = REGMODE_B == "OUTREG" ? held_b : sensed_b;
    wire [17:0] low_half = REGMODE_A == "OUTREG" ? held_b[17:0] : sensed_b[17:0];
    assign {
        DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5, DOA4, DOA3,
        DOA2, DOA1, DOA0} =
        DATA_WIDTH_B == 36 ? low_half : word_a[17:0];
    assign {
        DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4, DOB3,
        DOB2, DOB1, DOB0} =
        DATA_WIDTH_B == 36 ? word_b[35:18] : word_b[17:0];

    localparam IS_MODELLED = CSDECODE_A == "0b000" && CSDECODE_B == "0b000" && CLKAMUX == "CLKA" && CLKBMUX == "CLKB";
    wire resets_at_once = RESETMODE == "ASYNC" && (RSTA || RSTB);
    always @(posedge CLKA or posedge CLKB)
        if (!IS_MODELLED || resets_at_once || WEB || CSA0 || CSA1 || CSA2 || CSB0 || CSB1 || CSB2) begin
            $display("FAIL: %m uses a mode that Gatewright's model of DP16KD does not have");
            $finish;
        end

    wire unused = &{1'b0, word_a[35:18], WRITEMODE_B, ASYNC_RESET_RELEASE, GSR};
endmodule
`endif
