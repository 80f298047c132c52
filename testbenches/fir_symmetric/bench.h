// Clocks and resets a design, and runs traffic through its streams. Written by Gatewright.
// Bench::run, at the end, lists the passes.

#pragma once

#include <algorithm>
#include <cmath>
#include <ctime>

#include "Vdut.h"
#include "streams.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

// The chance in a cycle, in percent, that an input offers a beat and that an output takes one.
struct Traffic {
    unsigned offer, take;
    bool after_valid;  // tready rises only once tvalid has
};

class Bench {
    VerilatedContext context;
    const long seed;

public:
    Vdut dut;
    std::vector<Source> sources;
    std::vector<Sink> sinks;
    // What the manifest promises of the first input and the first output.
    long latency = -1;
    double items_per_clock = 1;
    int lanes = 1;

    Bench(int argc, char** argv) : seed(configure(argc, argv)), dut(&context, "dut"), arguments(argv) {}

    // The first clock is the streams'.
    void add_clock(CData& clock, CData& reset, uint64_t half_period_ps) {
        clock = 0;
        clocks.push_back({&clock, &reset, half_period_ps, half_period_ps, false});
    }

    int run();

private:
    struct Clock {
        CData *port, *reset;
        uint64_t half_period, next_edge;
        bool rose;
    };

    char** arguments;
    std::vector<Clock> clocks;
    Random random{uint64_t(seed)};
    const char* pass = nullptr;
    long cycle = 0, timeout = 0;
    long moved = 0, beats = 0;  // over all streams
    long idle = 0;              // cycles since a beat moved
    long interval = 1;          // cycles a beat, at the promised rate
    long settle = 0;            // cycles in which the design empties or fills
    long phases = 0;
    bool can_stall = true;
    long measured_latency = -1;
    double measured_rate = -1;
#if VM_TRACE
    VerilatedVcdC waves;
#endif

    // The model draws its initial state as it is built, so this comes first.
    long configure(int argc, char** argv) {
        context.commandArgs(argc, argv);
        const long chosen = atol(option(argv, "+seed=", "1")) & 0x7fffffff;
        context.randReset(2);
        context.randSeed(int(chosen % 0x7ffffffe) + 1);  // 0 would ask for a different seed each run
        context.traceEverOn(VM_TRACE);
        return chosen;
    }

    static const char* option(char** argv, const char* prefix, const char* otherwise) {
        for (; *argv; argv++)
            if (!strncmp(*argv, prefix, strlen(prefix))) return *argv + strlen(prefix);
        return otherwise;
    }

    void open_files() {
        const char* vectors = option(arguments, "+vectors=", ".");
        for (Source& source : sources) source.load(vectors), beats += source.beats;
        for (Sink& sink : sinks) sink.load(vectors), beats += sink.beats;
        if (beats == 0) fail("there are no vectors to run");
        if (const char* folder = option(arguments, "+record=", nullptr)) {
            for (Sink& sink : sinks)
                if (!(sink.record = fopen(sink.file_in(folder).c_str(), "w")))
                    fail("cannot write %s", sink.file_in(folder).c_str());
        }
#if VM_TRACE
        const char* path = option(arguments, "+waves=", "waves.vcd");
        dut.trace(&waves, 99);
        waves.open(path);
        if (!waves.isOpen()) fail("cannot write %s", path);
#endif
    }

    void evaluate() {
        dut.eval();
#if VM_TRACE
        waves.dump(context.time());
#endif
    }

    // Goes to the main clock's next edge, by way of the other clocks' edges. The caller evaluates.
    void advance() {
        for (const uint64_t end = clocks[0].next_edge;; evaluate()) {
            uint64_t now = end;
            for (const Clock& clock : clocks) now = std::min(now, clock.next_edge);
            context.time(now);
            for (Clock& clock : clocks) {
                if (clock.next_edge != now) continue;
                clock.rose |= *clock.port ^= 1;
                clock.next_edge += clock.half_period;
            }
            if (now == end) return;
        }
    }

    void rise_and_fall() {
        advance();
        evaluate();
        advance();
        cycle++;
    }

    // One cycle, or with several clocks until each has had an edge. tready stays as it was.
    void reset(const char* next_pass) {
        pass = next_pass;
        moved = idle = 0;
        for (Source& source : sources) source.moved = source.waiting = 0, source.drive(false, random);
        for (Sink& sink : sinks) sink.moved = sink.waiting = 0;
        for (Clock& clock : clocks) *clock.reset = 1, clock.rose = false;
        for (const Clock& clock : clocks)
            while (!clock.rose) evaluate(), rise_and_fall();
        for (Clock& clock : clocks) *clock.reset = 0;
    }

    // One cycle. Inputs change at the falling edge, and outputs are read just before the rising one.
    void step(const Traffic& traffic) {
        for (Source& source : sources) {
            // Without tready, only the promised rate holds a source back.
            const bool due = source.tready || !source.moved || cycle - source.last_cycle >= interval;
            source.drive(due && random.percent(traffic.offer), random);
        }
        for (Sink& sink : sinks) {
            if (!sink.tready) continue;
            *sink.tready = !can_stall || (traffic.after_valid ? sink.waiting : random.percent(traffic.take));
        }
        evaluate();
        const long before = moved;
        for (Source& source : sources) moved += source.handshake(cycle);
        for (Sink& sink : sinks) {
            if (sources.empty() && sink.done()) continue;  // a generator never ends
            sink.check();
            moved += sink.handshake(cycle);
        }
        idle = moved == before ? idle + 1 : 0;
        rise_and_fall();
    }

    void watch_for_hang(const Traffic& traffic) const {
        if (idle < timeout) return;
        const Stream* stuck = nullptr;
        for (const Sink& sink : sinks) stuck = stuck || sink.done() ? stuck : &sink;
        for (const Source& source : sources) stuck = source.waiting ? &source : stuck;
        if (!stuck) return;
        fail("timeout: no beat for %ld cycles, with %s at beat %ld of %ld%s", idle, stuck->name, stuck->moved,
             stuck->beats, traffic.after_valid ? "; tvalid must not wait for tready" : "");
    }

    void full_rate() {
        const Traffic full{100, 100, false};
        for (time_t reported = time(nullptr); moved < beats;) {
            step(full);
            watch_for_hang(full);
            if (cycle % 1024 || time(nullptr) == reported) continue;
            reported = time(nullptr);
            printf("progress: %ld/%ld beats\n", moved, beats);
            fflush(stdout);
        }
        if (!sources.empty() && !sinks.empty() && sources[0].beats && sinks[0].beats)
            measured_latency = sinks[0].first_cycle - sources[0].first_cycle;
        settle = 64 + 4 * interval + 2 * std::min(std::max({latency, measured_latency, 0L}), 10000L);
        drain();
        for (Sink& sink : sinks) {
            if (sink.record && fclose(sink.record)) fail("cannot write the record of %s", sink.name);
            sink.record = nullptr;
        }
    }

    void check_promises() {
        if (sources.empty() || !sources[0].beats) return;
        const Source& input = sources[0];
        if (latency >= 0 && !sinks.empty() && sinks[0].beats && measured_latency != latency)
            fail("the latency is %ld, but the manifest says %ld", measured_latency, latency);
        if (input.beats == 1) return;
        const double items = double(input.beats - 1) * lanes, cycles = input.last_cycle - input.first_cycle;
        const double start_up = 8 + std::max(measured_latency, 0L);
        measured_rate = items / cycles;
        if (input.tready && (cycles - start_up) * items_per_clock > items)
            fail("%s takes %.4g items a clock, but the manifest says %.4g", input.name, measured_rate,
                 items_per_clock);
    }

    // Gaps and stalls, in phases of differing density, until `goal` beats have moved.
    void random_traffic(long goal) {
        static const Traffic mixes[] = {
            {50, 50, false},  {100, 100, true}, {100, 0, false}, {100, 100, false},
            {15, 100, false}, {100, 20, false}, {30, 100, true}, {90, 90, false},
        };
        while (moved < goal) {
            const Traffic& traffic = mixes[phases++ % 8];
            const long start = cycle, length = (8 + random.next() % 56) * interval;
            if (traffic.take == 0) {
                fill(goal);
                continue;
            }
            // A design that waits for tready must hang here, and not be let off by the next phase.
            const auto unserved = [&] {
                for (const Sink& sink : sinks)
                    if (sink.tready && !sink.done() && sink.last_cycle <= start) return true;
                return false;
            };
            while (moved < goal && (cycle - start < length || (traffic.after_valid && unserved()))) {
                step(traffic);
                watch_for_hang(traffic);
            }
        }
    }

    // Stalls the outputs until the design takes no more.
    void fill(long goal) {
        if (!can_stall) return;
        for (idle = 0; idle < settle && moved < goal;) step({100, 0, false});
        idle = 0;
    }

    // Offers nothing, and leaves time for a beat that should not come.
    void drain() {
        for (long i = 0; i < settle; i++) step({0, 100, false});
    }

    void report() const {
        long in = 0, out = 0;
        for (const Source& source : sources) in += source.beats;
        for (const Sink& sink : sinks) out += sink.beats;
        printf("PASS: %ld beats in, %ld beats out, %ld cycles", in, out, cycle);
        if (measured_latency >= 0) printf(", latency %ld", measured_latency);
        if (measured_rate >= 0) printf(", %.4g items a clock", measured_rate);
        printf("\n");
    }
};

inline int Bench::run() {
    int status = 0;
    try {
        open_files();
        timeout = atol(option(arguments, "+timeout=", "100000"));
        interval = std::max(1L, long(std::ceil(lanes / items_per_clock - 1e-6)));
        // A stall would overrun a design that cannot hold its inputs back.
        can_stall = false;
        for (const Sink& sink : sinks) can_stall |= sink.tready != nullptr;
        for (const Source& source : sources) can_stall &= source.tready != nullptr;

        reset("full-rate");
        full_rate();
        check_promises();

        // Each pass starts from the first vector, so it also shows that nothing survived the reset.
        // Short vectors go round again, to meet every kind of traffic.
        const long cut = std::min((beats + 2) / 3, 1500L);
        for (int round = 0; round < 16 && phases < 24; round++) {
            reset("cut-flowing");
            random_traffic(cut);
            for (int i = 0; i < 4; i++) step({100, 100, false});

            reset("cut-stalled");
            random_traffic(cut);
            fill(cut + 3000);

            reset("restart");
            random_traffic(std::min(beats, 5000L));
            if (moved < beats) reset("idle");
            drain();
        }
        report();
    } catch (const Failure& failure) {
        status = 1;
        if (pass) {
            printf("To see it in waves, run make again with SEED=%ld WAVES=fail.vcd\n", seed);
            printf("FAIL: pass %s, cycle %ld, seed %ld: %s\n", pass, cycle, seed, failure.message);
        } else {
            printf("FAIL: %s\n", failure.message);
        }
    }
#if VM_TRACE
    waves.close();
#endif
    return status;
}
