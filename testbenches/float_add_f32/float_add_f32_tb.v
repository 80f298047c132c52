// The Verilog-2005 testbench of float_add_f32. Written by Gatewright. Run it with `make icarus`.
//
// In another simulator, compile it with the design and run float_add_f32_tb in this folder. It reads
// +seed=N, +timeout=CYCLES, +vectors=FOLDER, +record=FOLDER and +waves=FILE, and ends with $finish
// if it passed and $stop if it failed. The passes are listed at the end of this module.

`timescale 1ns / 1ps

module float_add_f32_tb;
    // What the manifest promises of the first input and the first output.
    localparam integer LATENCY = 12;
    localparam real ITEMS_PER_CLOCK = 1.0;
    localparam integer LANES = 1;
    localparam integer INTERVAL = 1;  // cycles a beat
    // A stall would overrun a design that cannot hold its inputs back.
    localparam CAN_STALL = 1;

    reg rst = 1;
    reg [0:0] rose = 0;  // the clocks that have had an edge in this reset
    reg clk = 0;
    always #2.500 clk = !clk;  // 200 MHz
    always @(posedge clk) if (rst) rose[0] = 1;

    wire [63:0] s_axis_tdata;
    wire s_axis_tvalid, s_axis_tready, s_axis_tlast;
    float_add_f32_tb_stream #(
        .NAME("s_axis"), .BITS(64), .HAS_READY(1), .HAS_LAST(0),
        .IS_SOURCE(1), .USED(64'hffffffffffffffff)
    ) s_axis_source (s_axis_tdata, s_axis_tvalid, s_axis_tready, s_axis_tlast);

    wire [31:0] m_axis_tdata;
    wire m_axis_tvalid, m_axis_tready, m_axis_tlast;
    assign m_axis_tlast = 0;
    float_add_f32_tb_stream #(
        .NAME("m_axis"), .BITS(32), .HAS_READY(1), .HAS_LAST(0),
        .IS_SOURCE(0), .USED(32'hffffffff)
    ) m_axis_sink (m_axis_tdata, m_axis_tvalid, m_axis_tready, m_axis_tlast);

    float_add_f32 dut (
        .clk(clk),
        .rst(rst),
        .s_axis_tdata(s_axis_tdata),
        .s_axis_tvalid(s_axis_tvalid),
        .s_axis_tready(s_axis_tready),
        .m_axis_tdata(m_axis_tdata),
        .m_axis_tvalid(m_axis_tvalid),
        .m_axis_tready(m_axis_tready)
    );

    reg [8*1024-1:0] folder, message;
    reg [8*16-1:0] pass = 0;
    reg failed = 0;
    integer seed, random, timeout, cycle = 0, phases = 0;
    integer beats_in = 0, beats_out = 0, beats = 0;
    integer moved = 0;   // beats taken since the reset, over all streams
    integer idle = 0;    // cycles since one was
    integer settle = 0;  // cycles in which the design empties or fills
    integer measured_latency = -1;
    real measured_rate = -1.0;

    function integer min(input integer a, input integer b);
        min = a < b ? a : b;
    endfunction

    function integer max(input integer a, input integer b);
        max = a > b ? a : b;
    endfunction

    function percent(input integer chance);
        percent = $unsigned($random(random)) % 100 < chance;
    endfunction

    // Ends the run with `message`.
    task fail;
        if (!failed) begin
            failed = 1;
            if (pass == 0) $display("FAIL: %0s", message);
            else begin
                $display("To see it in waves, run make icarus again with SEED=%0d WAVES=fail.vcd", seed);
                $display("FAIL: pass %0s, cycle %0d, seed %0d: %0s", pass, cycle, seed, message);
            end
            $stop(0);
        end
    endtask

    // One cycle, or with several clocks until each has had an edge. tready stays as it was.
    task reset(input [8*16-1:0] next_pass);
        begin
            pass = next_pass;
            moved = 0;
            idle = 0;
            s_axis_source.rewind;
            m_axis_sink.rewind;
            rst <= 1;
            rose <= 0;
            cycle = cycle + 1;
            @(posedge clk) @(negedge clk) while (!(&rose)) @(negedge clk) cycle = cycle + 1;
            rst <= 0;
        end
    endtask

    // One cycle, given the chance in percent that an input offers a beat and that an output takes one.
    // With `after_valid`, tready rises only once tvalid has. Inputs change at the falling edge, and
    // outputs are read just before the rising one.
    task step(input integer offer, input integer take, input after_valid);
        begin
            s_axis_source.drive(percent(offer));
            m_axis_sink.ready = !CAN_STALL || (after_valid ? m_axis_sink.waiting : percent(take));
            #2.499;
            idle = idle + 1;
            s_axis_source.handshake;
            check_m_axis_sink;
            @(posedge clk) @(negedge clk) cycle = cycle + 1;
        end
    endtask

    // Checks every cycle that is valid, so a stalled beat must also hold still.
    task check_m_axis_sink;
        begin
            m_axis_sink.check_valid;
            if (m_axis_tvalid && m_axis_tdata !== m_axis_sink.beat) begin
                m_axis_sink.check_field("result", 0, 32, 0, 32'd0, 23, 0);
            end
            m_axis_sink.check_padding_and_last;
            m_axis_sink.handshake;
        end
    endtask

    task watch_for_hang(input after_valid);
        if (idle >= timeout) begin
            if (s_axis_source.waiting) s_axis_source.time_out(after_valid);
            if (!m_axis_sink.done) m_axis_sink.time_out(after_valid);
        end
    endtask

    task full_rate;
        begin
            while (moved < beats) begin
                step(100, 100, 0);
                watch_for_hang(0);
                if (cycle % 8192 == 0) begin
                    $display("progress: %0d/%0d beats", moved, beats);
                    $fflush;
                end
            end
            if (s_axis_source.beats > 0 && m_axis_sink.beats > 0)
                measured_latency = m_axis_sink.first_cycle - s_axis_source.first_cycle;
            settle = 64 + 4 * INTERVAL + 2 * min(max(max(LATENCY, measured_latency), 0), 10000);
            drain;
            m_axis_sink.stop_recording;
        end
    endtask

    task check_promises;
        real items, cycles;
        begin
            if (LATENCY >= 0 && s_axis_source.beats > 0 && m_axis_sink.beats > 0
                    && measured_latency != LATENCY) begin
                $sformat(message, "the latency is %0d, but the manifest says %0d", measured_latency, LATENCY);
                fail;
            end
            if (s_axis_source.beats > 1) begin
                items = (s_axis_source.beats - 1.0) * LANES;
                cycles = s_axis_source.last_cycle - s_axis_source.first_cycle;
                measured_rate = items / cycles;
                // The latency and 8 cycles more are allowed for starting up.
                if ((cycles - 8 - max(measured_latency, 0)) * ITEMS_PER_CLOCK > items) begin
                    $sformat(message, "s_axis takes %.4g items a clock, but the manifest says %.4g",
                             measured_rate, ITEMS_PER_CLOCK);
                    fail;
                end
            end
        end
    endtask

    // Whether an output has had no beat since cycle `start`.
    function unserved(input integer start);
        unserved = 0
            || !m_axis_sink.done && m_axis_sink.last_cycle <= start;
    endfunction

    task phase(input integer goal, input integer offer, input integer take, input after_valid);
        integer start, length;
        begin
            start = cycle;
            length = (8 + $unsigned($random(random)) % 56) * INTERVAL;
            // A design that waits for tready must hang here, and not be let off by the next phase.
            while (moved < goal && (cycle - start < length || after_valid && unserved(start))) begin
                step(offer, take, after_valid);
                watch_for_hang(after_valid);
            end
        end
    endtask

    // Gaps and stalls, in phases of differing density, until `goal` beats have moved.
    task random_traffic(input integer goal);
        while (moved < goal) begin
            case (phases % 8)
                0: phase(goal, 50, 50, 0);
                1: phase(goal, 100, 100, 1);
                2: fill(goal);
                3: phase(goal, 100, 100, 0);
                4: phase(goal, 15, 100, 0);
                5: phase(goal, 100, 20, 0);
                6: phase(goal, 30, 100, 1);
                7: phase(goal, 90, 90, 0);
            endcase
            phases = phases + 1;
        end
    endtask

    // Stalls the outputs until the design takes no more.
    task fill(input integer goal);
        if (CAN_STALL) begin
            idle = 0;
            while (idle < settle && moved < goal) step(100, 0, 0);
            idle = 0;
        end
    endtask

    // Offers nothing, and leaves time for a beat that should not come.
    task drain;
        repeat (settle) step(0, 100, 0);
    endtask

    task open_files;
        begin
            if (!$value$plusargs("vectors=%s", folder)) folder = ".";
            s_axis_source.load(folder, beats_in);
            m_axis_sink.load(folder, beats_out);
            beats = beats_in + beats_out;
            message = "there are no vectors to run";
            if (beats == 0) fail;
            if ($value$plusargs("record=%s", folder)) m_axis_sink.start_recording(folder);
            if ($value$plusargs("waves=%s", folder)) begin
                $dumpfile(folder);
                $dumpvars(0, dut);
            end
        end
    endtask

    integer round, cut;
    initial begin
        #0.001;  // lets the variables take their initial values
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        if (!$value$plusargs("timeout=%d", timeout)) timeout = 100208;
        random = seed;
        open_files;

        reset("full-rate");
        full_rate;
        check_promises;

        // Each pass starts from the first vector, so it also shows that nothing survived the reset.
        // Short vectors go round again, to meet every kind of traffic.
        cut = min((beats + 2) / 3, 1500);
        for (round = 0; round < 16 && phases < 24; round = round + 1) begin
            reset("cut-flowing");
            random_traffic(cut);
            repeat (4) step(100, 100, 0);

            reset("cut-stalled");
            random_traffic(cut);
            fill(cut + 3000);

            reset("restart");
            random_traffic(min(beats, 5000));
            if (moved < beats) reset("idle");
            drain;
        end

        if (!failed) begin
            $write("PASS: %0d beats in, %0d beats out, %0d cycles", beats_in, beats_out, cycle);
            if (measured_latency >= 0) $write(", latency %0d", measured_latency);
            if (measured_rate >= 0) $write(", %.4g items a clock", measured_rate);
            $write("\n");
        end
        $finish(0);
    end
endmodule

// The testbench's end of one stream: a source for an input, or a sink for an output.
module float_add_f32_tb_stream #(
    parameter NAME = "", BITS = 8, HAS_READY = 1, HAS_LAST = 0, IS_SOURCE = 1,
    parameter [BITS-1:0] USED = 0  // the bits of tdata that are not padding
) (
    inout wire [BITS-1:0] tdata,
    inout wire tvalid, tready, tlast
);
    reg [BITS-1:0] data = 0;
    reg valid = 0, ready = 1, last = 0;
    generate
        if (IS_SOURCE) begin : source
            assign tdata = data, tvalid = valid, tlast = last;
        end else begin : sink
            assign tready = ready;
        end
    endgenerate

    reg [8*1024-1:0] path, cause;
    integer file = 0, record = 0;
    integer beats = 0;  // how many the file holds
    integer moved = 0;  // how many were taken since the reset
    integer first_cycle = 0, last_cycle = 0;
    reg [BITS-1:0] beat;  // the next one
    reg beat_last = 0, done = 0;
    reg waiting = 0;  // it was offered at the last edge, and not taken

    // Reads the next beat, or sets `done`.
    task fetch;
        reg [BITS+63:0] word;
        reg [31:0] flag;
        integer found;
        begin
            flag = 0;
            found = $fscanf(file, "%h", word);
            done = found != 1 && $feof(file);
            if (HAS_LAST && found == 1) found = $fscanf(file, "%h", flag);
            if (!done && (found != 1 || ^{word, flag} === 1'bx || word >> BITS != 0 || flag > 1)) begin
                $sformat(float_add_f32_tb.message, "%0s, beat %0d: expected %0d bits in hex%0s", path, beats, BITS,
                         HAS_LAST ? ", and 0 or 1 for tlast" : "");
                float_add_f32_tb.fail;
                done = 1;
            end
            beat = word[BITS-1:0];
            beat_last = flag[0];
        end
    endtask

    // Opens the vectors, and adds their number to `total`.
    task load(input [8*1024-1:0] folder, inout integer total);
        begin
            $sformat(path, "%0s/%0s.hex", folder, NAME);
            file = $fopen(path, "r");
            $sformat(float_add_f32_tb.message, "cannot read %0s", path);
            if (file == 0) float_add_f32_tb.fail;
            else begin
                fetch;
                for (beats = 0; !done; total = total + 1) begin
                    beats = beats + 1;
                    fetch;
                end
            end
        end
    endtask

    task rewind;
        begin
            if ($rewind(file) != 0) begin
                $sformat(float_add_f32_tb.message, "cannot rewind %0s", path);
                float_add_f32_tb.fail;
            end
            moved = 0;
            waiting = 0;
            fetch;
            if (IS_SOURCE) drive(0);
        end
    endtask

    task start_recording(input [8*1024-1:0] folder);
        reg [8*1024-1:0] record_path;
        begin
            $sformat(record_path, "%0s/%0s.hex", folder, NAME);
            record = $fopen(record_path, "w");
            $sformat(float_add_f32_tb.message, "cannot write %0s", record_path);
            if (record == 0) float_add_f32_tb.fail;
        end
    endtask

    task stop_recording;
        begin
            if (record != 0) $fclose(record);
            record = 0;
        end
    endtask

    // Feeds an input, with garbage in every bit that the design must ignore.
    task drive(input offer);
        reg [BITS-1:0] garbage;
        if (!waiting) begin
            repeat ((BITS + 31) / 32) garbage = {garbage, $random(float_add_f32_tb.random)};
            // Without tready, only the promised rate holds a source back.
            valid = offer && !done && (HAS_READY || moved == 0 || float_add_f32_tb.cycle - last_cycle >= float_add_f32_tb.INTERVAL);
            data = valid ? beat & USED | garbage & ~USED : garbage;
            last = valid ? beat_last : ^garbage;
        end
    endtask

    // Notes the handshake at a rising edge.
    task handshake;
        begin
            if (^{tvalid, tready} === 1'bx) begin
                $sformat(cause, "tvalid is %b and tready is %b", tvalid, tready);
                fail(0);
            end
            waiting = tvalid && !tready;
            if (tvalid && tready) begin
                if (moved == 0) first_cycle = float_add_f32_tb.cycle;
                last_cycle = float_add_f32_tb.cycle;
                moved = moved + 1;
                float_add_f32_tb.moved = float_add_f32_tb.moved + 1;
                float_add_f32_tb.idle = 0;
                fetch;
            end
        end
    endtask

    task check_valid;
        if (tvalid === 1'b1) begin
            if (record != 0 && HAS_LAST) $fdisplay(record, "%h %b", tdata, tlast);
            else if (record != 0) $fdisplay(record, "%h", tdata);
            if (done) begin
                cause = "an extra beat, after the last expected one";
                fail(0);
            end
        end else if (waiting) begin
            cause = "tvalid fell before the beat was taken";
            fail(0);
        end
    endtask

    // A field's value. An X in it shows as X.
    function signed [BITS:0] value(input [BITS-1:0] word, input integer offset, bits, input is_signed);
        begin
            value = {1'b0, word} << (BITS + 1 - offset - bits);
            if (is_signed) value = value >>> (BITS + 1 - bits);
            else value = value >> (BITS + 1 - bits);
        end
    endfunction

    // Where a float lies among the numbers of its sign. It is X for a NaN, and for a subnormal that should be zero.
    function [BITS:0] steps(input [BITS:0] float, input integer bits, fraction, input flushes);
        reg [BITS:0] sign, least_normal;
        begin
            sign = 1'b1 << (bits - 1);
            least_normal = 1'b1 << fraction;
            steps = float & ~sign;
            if (steps > sign - least_normal) steps = {BITS + 1{1'bx}};
            else if (flushes && steps < least_normal) steps = steps == 0 ? least_normal - 1 : {BITS + 1{1'bx}};
        end
    endfunction

    // `fraction` is the width of a float's fraction, or 0 for any other number.
    task check_field(input [8*128-1:0] name, input integer offset, bits, input is_signed, input [31:0] tolerance,
                     input integer fraction, input flushes);
        reg signed [BITS:0] got, want;
        reg signed [BITS+1:0] error;
        integer i;
        begin
            got = value(tdata, offset, bits, is_signed);
            want = value(beat, offset, bits, is_signed);
            if (fraction == 0) error = got - want;
            else if (got[bits-1] !== want[bits-1]) error = {BITS + 2{1'bx}};
            else error = steps(got, bits, fraction, flushes) - steps(want, bits, fraction, flushes);
            if (error < 0) error = -error;
            // A value that is near enough becomes the expected one, which a stalled beat must then keep.
            if (!waiting && (error <= tolerance) === 1'b1) begin
                for (i = 0; i < (bits + 7) / 8 * 8; i = i + 1) beat[offset+i] = got[i];
            end else if (got !== want) begin
                if (fraction == 0) $sformat(cause, "%0s is %0d, expected %0d", name, got, want);
                else $sformat(cause, "%0s is 0x%0h, expected 0x%0h", name, got, want);
                fail(waiting);
            end
        end
    endtask

    task check_padding_and_last;
        if (tvalid && tdata !== beat) begin
            $sformat(cause, "wrong padding: tdata is 0x%h, expected 0x%h", tdata, beat);
            fail(waiting);
        end else if (tvalid && tlast !== beat_last) begin
            $sformat(cause, "tlast is %b, expected %b", tlast, beat_last);
            fail(waiting);
        end
    endtask

    task time_out(input after_valid);
        begin
            $sformat(float_add_f32_tb.message, "timeout: no beat for %0d cycles, with %0s at beat %0d of %0d%0s",
                     float_add_f32_tb.idle, NAME, moved, beats, after_valid ? "; tvalid must not wait for tready" : "");
            float_add_f32_tb.fail;
        end
    endtask

    // Ends the run with `cause`.
    task fail(input changed);
        begin
            if (changed) $sformat(float_add_f32_tb.message, "%0s beat %0d changed while stalled: %0s", NAME, moved, cause);
            else $sformat(float_add_f32_tb.message, "%0s beat %0d: %0s", NAME, moved, cause);
            float_add_f32_tb.fail;
        end
    endtask
endmodule
