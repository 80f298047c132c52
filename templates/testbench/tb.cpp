// The Verilator testbench of {{ name }}: its ports and promises. The checks are in bench.h.
// Written by Gatewright. Run it with `make`.

#include "bench.h"

int main(int argc, char** argv) {
    Bench bench(argc, argv);
    Vdut& dut = bench.dut;
{% for clock in clocks %}
    bench.add_clock(dut.{{ self::cpp_name(clock.name) }}, dut.{{ self::cpp_name(clock.reset) }}, {{ clock.half_period_ps }});  // {{ clock.mhz }} MHz
{%- endfor %}
{%- for port in tied %}
    dut.{{ self::cpp_name(port.name) }} = {};
{%- endfor %}
{% for stream in streams %}
    bench.{% if stream.is_input %}sources{% else %}sinks{% endif %}.emplace_back(Stream{
        "{{ stream.port.name }}", {{ stream.port.bits }}, &dut.{{ self::cpp_name(&stream.signal("tdata")) }}, &dut.{{ self::cpp_name(&stream.signal("tvalid")) }},
        {% if stream.port.ready %}&dut.{{ self::cpp_name(&stream.signal("tready")) }}{% else %}/* no tready */ nullptr{% endif %}, {% if stream.port.last %}&dut.{{ self::cpp_name(&stream.signal("tlast")) }}{% else %}/* no tlast */ nullptr{% endif %},
        {
{%- for field in stream.fields %}
            {"{{ field.label }}", {{ field.offset }}, {{ field.bits }}, {% if field.signed %}Signed{% else %}Unsigned{% endif %}
{%- if field.float_fraction > 0 || field.tolerance > 0 %}, /* tolerance */ {{ field.tolerance }}{% endif %}
{%- if field.float_fraction > 0 %}, /* fraction bits */ {{ field.float_fraction }}, /* flushes */ {{ field.flushes }}{% endif %}},
{%- endfor %}
        }});
{% endfor %}
    bench.latency = {{ latency }};{% if latency < 0 %}  // not fixed{% endif %}
    bench.items_per_clock = {{ "{:?}"|format(items_per_clock) }};
    bench.lanes = {{ lanes }};
    return bench.run();
}
