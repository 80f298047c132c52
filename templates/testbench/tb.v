// The Verilog-2005 testbench of {{ name }}. Written by Gatewright. Run it with `make icarus`.
//
// In another simulator, compile it with the design and run {{ name }}_tb in this folder. It reads
// +seed=N, +timeout=CYCLES, +vectors=FOLDER, +record=FOLDER and +waves=FILE, and ends with $finish
// if it passed and $stop if it failed. The passes are listed at the end of this module.

`timescale 1ns / 1ps

module {{ name }}_tb;
    // What the manifest promises of the first input and the first output.
    localparam integer LATENCY = {{ latency }};{% if latency < 0 %}  // not fixed{% endif %}
    localparam real ITEMS_PER_CLOCK = {{ "{:?}"|format(items_per_clock) }};
    localparam integer LANES = {{ lanes }};
    localparam integer INTERVAL = {{ interval }};  // cycles a beat
    // A stall would overrun a design that cannot hold its inputs back.
    localparam CAN_STALL = {{ self::bit(can_stall()) }};

    reg rst = 1;
    reg [{{ clocks.len() - 1 }}:0] rose = 0;  // the clocks that have had an edge in this reset
{%- for clock in clocks %}
    reg {{ clock.local }} = 0;
    always #{{ self::nanoseconds(clock.half_period_ps) }} {{ clock.local }} = !{{ clock.local }};  // {{ clock.mhz }} MHz
    always @(posedge {{ clock.local }}) if (rst) rose[{{ loop.index0 }}] = 1;
{%- endfor %}
{% for stream in streams %}
{%- let s = stream.port.name.as_str() %}
    wire [{{ stream.port.bits - 1 }}:0] {{ s }}_tdata;
    wire {{ s }}_tvalid, {{ s }}_tready, {{ s }}_tlast;
{%- if stream.is_input && !stream.port.ready %}
    assign {{ s }}_tready = 1;
{%- else if !stream.is_input && !stream.port.last %}
    assign {{ s }}_tlast = 0;
{%- endif %}
    {{ name }}_tb_stream #(
        .NAME("{{ s }}"), .BITS({{ stream.port.bits }}), .HAS_READY({{ self::bit(stream.port.ready) }}), .HAS_LAST({{ self::bit(stream.port.last) }}),
        .IS_SOURCE({{ self::bit(stream.is_input) }}), .USED({{ stream.port.bits }}'h{{ stream.used_bits() }})
    ) {{ stream.instance() }} ({{ s }}_tdata, {{ s }}_tvalid, {{ s }}_tready, {{ s }}_tlast);
{% endfor %}
    {{ name }} dut (
{%- for (port, signal) in connections() %}
        .{{ port }}({{ signal }}){% if !loop.last %},{% endif %}
{%- endfor %}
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
{%- for stream in streams %}
            {{ stream.instance() }}.rewind;
{%- endfor %}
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
{%- for stream in streams %}
{%- let s = stream.instance() %}
{%- if stream.is_input %}
            {{ s }}.drive(percent(offer));
{%- else if stream.port.ready %}
            {{ s }}.ready = !CAN_STALL || (after_valid ? {{ s }}.waiting : percent(take));
{%- endif %}
{%- endfor %}
            #{{ self::nanoseconds(sample_delay_ps()) }};
            idle = idle + 1;
{%- for stream in streams %}
{%- let s = stream.instance() %}
{%- if stream.is_input %}
            {{ s }}.handshake;
{%- else %}
            {% if first_input().is_none() %}if (!{{ s }}.done) {% endif %}check_{{ s }};
{%- endif %}
{%- endfor %}
            @(posedge clk) @(negedge clk) cycle = cycle + 1;
        end
    endtask
{% for stream in streams if !stream.is_input %}
{%- let s = stream.instance() %}
    // Checks every cycle that is valid, so a stalled beat must also hold still.
    task check_{{ s }};
        begin
            {{ s }}.check_valid;
            if ({{ stream.signal("tvalid") }} && {{ stream.signal("tdata") }} !== {{ s }}.beat) begin
{%- for field in stream.fields %}
                {{ s }}.check_field("{{ field.label }}", {{ field.offset }}, {{ field.bits }}, {{ self::bit(field.signed) }}, 32'd{{ field.tolerance }}, {{ field.float_fraction }}, {{ self::bit(field.flushes) }});
{%- endfor %}
            end
            {{ s }}.check_padding_and_last;
            {{ s }}.handshake;
        end
    endtask
{% endfor %}
    task watch_for_hang(input after_valid);
        if (idle >= timeout) begin
{%- for stream in streams if stream.is_input %}
            if ({{ stream.instance() }}.waiting) {{ stream.instance() }}.time_out(after_valid);
{%- endfor %}
{%- for stream in streams if !stream.is_input %}
            if (!{{ stream.instance() }}.done) {{ stream.instance() }}.time_out(after_valid);
{%- endfor %}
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
{%- if let Some((input, output)) = timed_path() %}
            if ({{ input }}.beats > 0 && {{ output }}.beats > 0)
                measured_latency = {{ output }}.first_cycle - {{ input }}.first_cycle;
{%- endif %}
            settle = 64 + 4 * INTERVAL + 2 * min(max(max(LATENCY, measured_latency), 0), 10000);
            drain;
{%- for stream in streams if !stream.is_input %}
            {{ stream.instance() }}.stop_recording;
{%- endfor %}
        end
    endtask

    task check_promises;
        real items, cycles;
        begin
{%- if let Some((input, output)) = timed_path() %}
            if (LATENCY >= 0 && {{ input }}.beats > 0 && {{ output }}.beats > 0
                    && measured_latency != LATENCY) begin
                $sformat(message, "the latency is %0d, but the manifest says %0d", measured_latency, LATENCY);
                fail;
            end
{%- endif %}
{%- if let Some(stream) = first_input() %}
{%- let input = stream.instance() %}
            if ({{ input }}.beats > 1) begin
                items = ({{ input }}.beats - 1.0) * LANES;
                cycles = {{ input }}.last_cycle - {{ input }}.first_cycle;
                measured_rate = items / cycles;
{%- if stream.port.ready %}
                // The latency and 8 cycles more are allowed for starting up.
                if ((cycles - 8 - max(measured_latency, 0)) * ITEMS_PER_CLOCK > items) begin
                    $sformat(message, "{{ stream.port.name }} takes %.4g items a clock, but the manifest says %.4g",
                             measured_rate, ITEMS_PER_CLOCK);
                    fail;
                end
{%- endif %}
            end
{%- endif %}
        end
    endtask

    // Whether an output has had no beat since cycle `start`.
    function unserved(input integer start);
        unserved = 0
{%- for stream in streams if !stream.is_input && stream.port.ready %}
            || !{{ stream.instance() }}.done && {{ stream.instance() }}.last_cycle <= start
{%- endfor %};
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
{%- for stream in streams %}
            {{ stream.instance() }}.load(folder, beats_{% if stream.is_input %}in{% else %}out{% endif %});
{%- endfor %}
            beats = beats_in + beats_out;
            message = "there are no vectors to run";
            if (beats == 0) fail;
{%- for stream in streams if !stream.is_input %}
            if ($value$plusargs("record=%s", folder)) {{ stream.instance() }}.start_recording(folder);
{%- endfor %}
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
        if (!$value$plusargs("timeout=%d", timeout)) timeout = {{ timeout }};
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

{% include "testbench/stream.v" %}
