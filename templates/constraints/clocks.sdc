# The clocks of {{ manifest.name }}, with periods in nanoseconds. Written by Gatewright.
{%- for clock in manifest.clocks %}
create_clock -name {{ clock.name }} -period {{ self::period_ns(clock) }} [get_ports {{ clock.name }}]
{%- endfor %}
{%- if manifest.clocks.len() > 1 %}
set_clock_groups -asynchronous{% for clock in manifest.clocks %} -group [get_clocks {{ clock.name }}]{% endfor %}
{%- endif %}
