{%- let tb = "{}_tb"|format(name) -%}
// The testbench's end of one stream: a source for an input, or a sink for an output.
module {{ tb }}_stream #(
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
                $sformat({{ tb }}.message, "%0s, beat %0d: expected %0d bits in hex%0s", path, beats, BITS,
                         HAS_LAST ? ", and 0 or 1 for tlast" : "");
                {{ tb }}.fail;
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
            $sformat({{ tb }}.message, "cannot read %0s", path);
            if (file == 0) {{ tb }}.fail;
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
                $sformat({{ tb }}.message, "cannot rewind %0s", path);
                {{ tb }}.fail;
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
            $sformat({{ tb }}.message, "cannot write %0s", record_path);
            if (record == 0) {{ tb }}.fail;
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
            repeat ((BITS + 31) / 32) garbage = {garbage, $random({{ tb }}.random)};
            // Without tready, only the promised rate holds a source back.
            valid = offer && !done && (HAS_READY || moved == 0 || {{ tb }}.cycle - last_cycle >= {{ tb }}.INTERVAL);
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
                if (moved == 0) first_cycle = {{ tb }}.cycle;
                last_cycle = {{ tb }}.cycle;
                moved = moved + 1;
                {{ tb }}.moved = {{ tb }}.moved + 1;
                {{ tb }}.idle = 0;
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
            $sformat({{ tb }}.message, "timeout: no beat for %0d cycles, with %0s at beat %0d of %0d%0s",
                     {{ tb }}.idle, NAME, moved, beats, after_valid ? "; tvalid must not wait for tready" : "");
            {{ tb }}.fail;
        end
    endtask

    // Ends the run with `cause`.
    task fail(input changed);
        begin
            if (changed) $sformat({{ tb }}.message, "%0s beat %0d changed while stalled: %0s", NAME, moved, cause);
            else $sformat({{ tb }}.message, "%0s beat %0d: %0s", NAME, moved, cause);
            {{ tb }}.fail;
        end
    endtask
endmodule
