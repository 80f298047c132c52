//! What the templates need to know, checked and worked out from the manifest.

use super::vectors;
use crate::manifest::{Direction, Field, Manifest, Port, StreamPort};
use crate::num::{BigInt, FloatFormat};
use crate::{Error, Result};

/// The cycles without a beat that count as a hang, before allowing for latency and rate.
const BASE_TIMEOUT: u64 = 100_000;

/// One design's testbench.
pub struct Plan<'a> {
    pub name: &'a str,
    /// The Verilog files, as the Makefile names them.
    pub sources: Vec<String>,
    pub clocks: Vec<ClockPlan<'a>>,
    pub streams: Vec<StreamPlan<'a>>,
    /// The inputs that are tied to 0.
    pub tied: Vec<&'a Port>,
    /// Negative where it is not fixed.
    pub latency: i64,
    pub items_per_clock: f64,
    pub lanes: u64,
    /// Cycles a beat at the promised rate.
    pub interval: u64,
    pub timeout: u64,
}

pub struct ClockPlan<'a> {
    pub name: &'a str,
    pub reset: &'a str,
    /// Its name in the Verilog testbench, where a port's own name might clash.
    pub local: String,
    pub mhz: f64,
    pub half_period_ps: u64,
}

pub struct StreamPlan<'a> {
    pub port: &'a StreamPort,
    pub is_input: bool,
    pub fields: Vec<FieldPlan>,
}

pub struct FieldPlan {
    /// Its name in messages, escaped for a string literal.
    pub label: String,
    pub offset: u32,
    pub bits: u32,
    pub signed: bool,
    /// The width of a float's fraction, or 0 for any other number.
    pub float_fraction: u32,
    pub flushes: bool,
    pub tolerance: u32,
}

impl<'a> Plan<'a> {
    pub fn new(manifest: &'a Manifest) -> Result<Self> {
        check(manifest)?;
        let name = manifest.name.as_str();
        let lanes = lanes(manifest);
        // The margin keeps a rate of 1/3 from becoming an interval of 4.
        let interval = ((lanes as f64 / manifest.items_per_clock - 1e-6).ceil() as u64).clamp(1, 1 << 24);
        let slowness = interval + u64::from(manifest.latency.or(manifest.max_latency).unwrap_or(0));
        let clocks = manifest.clocks.iter().enumerate().map(|(index, clock)| ClockPlan {
            name: &clock.name,
            reset: &clock.reset,
            local: if index == 0 { "clk".to_owned() } else { format!("clk{index}") },
            mhz: clock.mhz,
            half_period_ps: ((5e5 / clock.mhz).round() as u64).max(2),
        });
        let files = manifest.files.iter().chain(&manifest.sim_files);
        Ok(Self {
            name,
            sources: files.map(|file| source_path(name, file)).collect(),
            clocks: clocks.collect(),
            streams: manifest.streams.iter().map(StreamPlan::new).collect(),
            tied: manifest.ports.iter().filter(|port| port.direction == Direction::In).collect(),
            latency: manifest.latency.map_or(-1, i64::from),
            items_per_clock: manifest.items_per_clock,
            lanes,
            interval,
            timeout: (BASE_TIMEOUT + 16 * slowness).min(i32::MAX as u64),
        })
    }

    /// The stream whose rate is measured.
    pub fn first_input(&self) -> Option<&StreamPlan<'a>> {
        self.streams.iter().find(|stream| stream.is_input)
    }

    /// The Verilog instances between which latency is measured.
    pub fn timed_path(&self) -> Option<(String, String)> {
        let output = self.streams.iter().find(|stream| !stream.is_input)?;
        Some((self.first_input()?.instance(), output.instance()))
    }

    /// Whether an output can be stalled without overrunning an input.
    pub fn can_stall(&self) -> bool {
        self.streams.iter().any(|stream| !stream.is_input && stream.port.ready)
            && self.streams.iter().all(|stream| !stream.is_input || stream.port.ready)
    }

    /// From the main clock's falling edge to just before its rising one.
    pub fn sample_delay_ps(&self) -> u64 {
        self.clocks[0].half_period_ps - 1
    }

    /// The design's ports, and what the Verilog testbench connects to each.
    pub fn connections(&self) -> Vec<(String, String)> {
        let mut connections: Vec<(String, String)> = Vec::new();
        for clock in &self.clocks {
            connections.push((clock.name.to_owned(), clock.local.clone()));
            if connections.iter().all(|(port, _)| port != clock.reset) {
                connections.push((clock.reset.to_owned(), "rst".to_owned()));
            }
        }
        for stream in &self.streams {
            let signals = [
                ("tdata", true),
                ("tvalid", true),
                ("tready", stream.port.ready),
                ("tlast", stream.port.last),
            ];
            let present = signals.into_iter().filter(|(_, present)| *present);
            connections.extend(present.map(|(signal, _)| (stream.signal(signal), stream.signal(signal))));
        }
        connections.extend(self.tied.iter().map(|port| (port.name.clone(), format!("{}'d0", port.bits))));
        connections
    }
}

impl<'a> StreamPlan<'a> {
    fn new(port: &'a StreamPort) -> Self {
        let fields = port.fields.iter().enumerate().map(|(index, field)| {
            let mut label = escape(&field.name);
            let count = |fields: &[Field]| fields.iter().filter(|other| other.name == field.name).count();
            // Lanes repeat their fields' names.
            if count(&port.fields) > 1 {
                label += &format!("[{}]", count(&port.fields[..index]));
            }
            let Field { offset, bits, signed, flushes, tolerance, .. } = *field;
            let float_fraction = field.float.map_or(0, FloatFormat::fraction_bits);
            FieldPlan { label, offset, bits, signed, float_fraction, flushes, tolerance }
        });
        Self { port, is_input: port.direction == Direction::In, fields: fields.collect() }
    }

    /// The name of one of its ports.
    pub fn signal(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.port.name)
    }

    /// The Verilog instance that drives or checks it.
    pub fn instance(&self) -> String {
        self.signal(if self.is_input { "source" } else { "sink" })
    }

    /// The bits of `tdata` that are not padding, in hex.
    pub fn used_bits(&self) -> String {
        let masks = self.fields.iter().map(|field| vectors::ones(field.bits) << field.offset);
        format!("{:x}", masks.sum::<BigInt>())
    }
}

/// The path from a design's testbench to a file in its Verilog's folder.
pub fn source_path(design: &str, file: &str) -> String {
    format!("../../hdl-out/{design}/{file}")
}

/// The items in one beat of the first input.
pub fn lanes(manifest: &Manifest) -> u64 {
    manifest.core.get("lanes").and_then(|lanes| lanes.as_u64()).unwrap_or(1).max(1)
}

/// Octal escapes mean the same in C++ and Verilog strings.
fn escape(text: &str) -> String {
    let escape_byte = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    text.bytes().map(escape_byte).collect()
}

/// Refuses a manifest whose names or numbers would not stay plain data in the files that we write.
fn check(manifest: &Manifest) -> Result<()> {
    let refuse =
        |why: String| Err(Error::new(format!("cannot write a testbench for {}: {why}", manifest.name)));
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let names = std::iter::once(&manifest.name)
        .chain(manifest.clocks.iter().flat_map(|clock| [&clock.name, &clock.reset]))
        .chain(manifest.streams.iter().map(|stream| &stream.name))
        .chain(manifest.ports.iter().map(|port| &port.name));
    for name in names {
        if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_word) {
            return refuse(format!("{name:?} is not an identifier"));
        }
    }
    for file in manifest.files.iter().chain(&manifest.sim_files) {
        if !file.chars().all(|c| is_word(c) || "./-".contains(c)) {
            return refuse(format!("the file name {file:?} has characters that are special to make"));
        }
    }
    let is_positive = |value: f64| value.is_finite() && value > 0.0;
    if manifest.clocks.is_empty() || !manifest.clocks.iter().all(|clock| is_positive(clock.mhz)) {
        return refuse("it needs a clock, and each clock a frequency above 0".to_owned());
    }
    if !is_positive(manifest.items_per_clock) {
        return refuse("its items_per_clock must be above 0".to_owned());
    }
    manifest.streams.iter().try_for_each(vectors::check_layout)
}
