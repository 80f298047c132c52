// The testbench's end of each AXI4-Stream port: sources that feed the design, and sinks that check it.
// Written by Gatewright.

#pragma once

#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "verilated.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tdata is handled as bytes, lowest first");

struct Failure {
    char message[2048];
};

[[noreturn]] __attribute__((format(printf, 1, 2))) inline void fail(const char* format, ...) {
    Failure failure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    throw failure;
}

// SplitMix64, so that a seed means the same on every machine.
struct Random {
    uint64_t state;

    uint64_t next() {
        uint64_t z = state += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }
    bool percent(unsigned chance) { return chance >= 100 || next() % 100 < chance; }
};

enum Sign { Unsigned, Signed };

struct Field {
    const char* name;
    int offset, bits;
    Sign sign;
    int64_t tolerance = 0;  // in units of the last place
    int fraction = 0;       // the width of a float's fraction, or 0 for any other number
    bool flushes = false;

    bool bit(const uint8_t* data, int i) const { return data[(offset + i) / 8] >> (offset + i) % 8 & 1; }

    int count_ones(const uint8_t* data, int low, int top) const {
        int ones = 0;
        for (int i = low; i < top; i++) ones += bit(data, i);
        return ones;
    }

    // Whether a float is a NaN, or a subnormal that should be zero. No tolerance reaches either.
    bool stands_apart(const uint8_t* data) const {
        const int ones = count_ones(data, fraction, bits - 1);
        return count_ones(data, 0, fraction) && (ones == bits - 1 - fraction || (flushes && ones == 0));
    }

    bool is_near(const uint8_t* got, const uint8_t* want) const {
        if (fraction && (bit(got, bits - 1) != bit(want, bits - 1) || stands_apart(got) || stands_apart(want)))
            return false;
        // Without subnormals, zero is the step before the least normal number: its fraction counts as all ones.
        const auto filled = [&](const uint8_t* data) { return flushes && !count_ones(data, 0, bits - 1) ? fraction : 0; };
        const int got_filled = filled(got), want_filled = filled(want);
        int64_t error = 0;
        for (int i = bits - 1; i >= 0 && llabs(error) <= tolerance; i--) {
            const int step = (bit(got, i) || i < got_filled) - (bit(want, i) || i < want_filled);
            error = 2 * error + (sign == Signed && i == bits - 1 ? -step : step);
        }
        return llabs(error) <= tolerance;
    }

    // Copies its value, and gives that the padding which it should have.
    void copy(const uint8_t* from, uint8_t* to) const {
        for (int i = 0; i < (bits + 7) / 8 * 8; i++) {
            const bool value = i < bits ? bit(from, i) : sign == Signed && bit(from, bits - 1);
            if (value != bit(to, i)) to[(offset + i) / 8] ^= 1 << (offset + i) % 8;
        }
    }

    std::string show(const uint8_t* data) const { return fraction ? "0x" + hex(data) : decimal(data); }

    std::string hex(const uint8_t* data) const {
        std::string digits;
        for (int i = bits - 1, digit = 0; i >= 0; i--) {
            digit = (2 * digit + bit(data, i)) % 16;
            if (i % 4 == 0 && (digit || i == 0 || !digits.empty())) digits += "0123456789abcdef"[digit];
        }
        return digits;
    }

    // Doubles a decimal string for each bit, so that any width works.
    std::string decimal(const uint8_t* data) const {
        const bool negative = sign == Signed && bit(data, bits - 1);
        std::string digits = "0";
        for (int i = bits - 1; i >= 0; i--) {
            int carry = (bit(data, i) != negative) + (negative && i == 0);
            for (size_t d = digits.size(); d--; carry /= 10) {
                carry += 2 * (digits[d] - '0');
                digits[d] = char('0' + carry % 10);
            }
            if (carry) digits.insert(0, 1, char('0' + carry));
        }
        return negative ? "-" + digits : digits;
    }
};

// One stream's ports and vectors.
struct Stream {
    const char* name;
    int bits;
    void* tdata;
    CData *tvalid, *tready, *tlast;
    std::vector<Field> fields;

    std::vector<uint8_t> vectors = {};  // for each beat, tdata's bytes and then tlast
    long beats = 0;                     // how many there are
    long moved = 0;                     // how many were taken since the reset
    long first_cycle = 0, last_cycle = 0;
    bool waiting = false;  // a beat was offered at the last edge, and not taken

    int bytes() const { return bits / 8; }
    uint8_t* data() const { return static_cast<uint8_t*>(tdata); }
    const uint8_t* next_beat() const { return &vectors[moved * (bytes() + 1)]; }
    bool done() const { return moved == beats; }
    std::string file_in(const char* folder) const { return std::string(folder) + "/" + name + ".hex"; }

    void load(const char* folder) {
        const std::string path = file_in(folder);
        FILE* file = fopen(path.c_str(), "r");
        if (!file) fail("cannot read %s", path.c_str());
        char* text = nullptr;
        size_t capacity = 0;
        for (long line = 1; getline(&text, &capacity, file) >= 0; line++) {
            if (!parse(text))
                fail("%s:%ld: expected %d bits in hex%s", path.c_str(), line, bits,
                     tlast ? ", and 0 or 1 for tlast" : "");
        }
        free(text);
        fclose(file);
    }

    bool parse(const char* text) {
        while (isspace(*text)) text++;
        if (!*text) return true;
        int digits = 0;
        while (isxdigit(text[digits])) digits++;
        if (digits == 0 || digits > bits / 4) return false;
        for (int i = 0; i <= bytes(); i++) vectors.push_back(0);
        uint8_t* beat = &vectors[beats++ * (bytes() + 1)];
        for (; digits--; text++)
            beat[digits / 2] |= (*text <= '9' ? *text - '0' : (*text | 32) - 'a' + 10) << digits % 2 * 4;
        while (isspace(*text)) text++;
        if (tlast && *text != '0' && *text != '1') return false;
        if (tlast) beat[bytes()] = *text++ - '0';
        while (isspace(*text)) text++;
        return !*text;
    }

    std::string hex(const uint8_t* value) const {
        std::string text(bits / 4, '0');
        for (int i = 0; i < bits / 4; i++)
            text[bits / 4 - 1 - i] = "0123456789abcdef"[value[i / 2] >> i % 2 * 4 & 15];
        return text;
    }

    // Notes the handshake at a rising edge, and says whether a beat moved.
    bool handshake(long cycle) {
        waiting = *tvalid && tready && !*tready;
        if (!*tvalid || waiting) return false;
        if (moved++ == 0) first_cycle = cycle;
        last_cycle = cycle;
        return true;
    }
};

// Feeds an input, with garbage in every bit that the design must ignore.
struct Source : Stream {
    std::vector<uint8_t> used;  // the bits of tdata that are not padding

    explicit Source(const Stream& stream) : Stream(stream), used(bytes()) {
        for (const Field& field : fields)
            for (int i = field.offset; i < field.offset + field.bits; i++) used[i / 8] |= 1 << i % 8;
    }

    void drive(bool offer, Random& random) {
        if (waiting) return;
        const uint8_t* beat = offer && !done() ? next_beat() : nullptr;
        *tvalid = beat != nullptr;
        for (int i = 0; i < bytes(); i++) {
            const uint8_t keep = beat ? used[i] : 0;
            data()[i] = keep == 0xff ? beat[i] : (keep ? beat[i] & keep : 0) | (random.next() & ~keep);
        }
        if (tlast) *tlast = beat ? beat[bytes()] : random.next() & 1;
    }
};

// Checks an output on every cycle that it is valid, so a stalled beat must also hold still.
struct Sink : Stream {
    FILE* record = nullptr;
    std::vector<uint8_t> accepted = {};  // the expected beat, with the design's own values where they are near enough

    explicit Sink(const Stream& stream) : Stream(stream) {}

    void check() {
        if (waiting && !*tvalid) fail("%s beat %ld: tvalid fell before the beat was taken", name, moved);
        if (!*tvalid) return;
        if (record) fprintf(record, tlast ? "%s %d\n" : "%s\n", hex(data()).c_str(), tlast && *tlast);
        if (done()) fail("%s beat %ld: an extra beat, after the last expected one", name, moved);
        if (!waiting) {
            accepted.assign(next_beat(), next_beat() + bytes() + 1);
            for (const Field& field : fields)
                if (field.tolerance && field.is_near(data(), next_beat())) field.copy(data(), accepted.data());
        }
        const uint8_t* expected = accepted.data();
        if (memcmp(data(), expected, bytes()) || (tlast && *tlast != expected[bytes()])) mismatch(expected);
    }

    [[noreturn]] void mismatch(const uint8_t* expected) const {
        const char* when = waiting ? " changed while stalled" : "";
        for (const Field& field : fields) {
            const std::string got = field.show(data()), want = field.show(expected);
            if (got != want)
                fail("%s beat %ld%s: %s is %s, expected %s", name, moved, when, field.name, got.c_str(),
                     want.c_str());
        }
        if (memcmp(data(), expected, bytes()))
            fail("%s beat %ld%s: wrong padding: tdata is 0x%s, expected 0x%s", name, moved, when,
                 hex(data()).c_str(), hex(expected).c_str());
        fail("%s beat %ld%s: tlast is %d, expected %d", name, moved, when, *tlast, !*tlast);
    }
};
