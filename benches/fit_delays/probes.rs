//! Circuits whose worst path is of one known kind.
//!
//! Each is a mesh: several lanes of several stages, in which each word is made from a few others. Wires are then
//! about as long as in a real datapath, and the worst path is the worst of hundreds.

use gatewright::Result;
use gatewright::cores::fir::{Fir, Form};
use gatewright::prelude::*;

/// Makes one word of the next stage from the present stage's words, nearest first.
type Cell = for<'m> fn(&'m Module, &[Signal<'m>]) -> Signal<'m>;

/// A name, the bits in a word, the lanes, the stages, and the cell.
const MESHES: &[(&str, u32, usize, usize, Cell)] = &[
    ("lut_1", 16, 8, 8, |_, w| gate([w[0], w[1], w[2], w[3]])),
    ("lut_2", 12, 8, 5, |m, w| one_stage(m, w, |w| levels(&w, 2))),
    ("lut_3", 12, 8, 4, |m, w| one_stage(m, w, |w| levels(&w, 3))),
    ("lut_5", 12, 8, 3, |m, w| one_stage(m, w, |w| levels(&w, 5))),
    ("table_4", 16, 8, 6, |m, w| one_stage(m, w, |w| table(&w, 4))),
    ("table_6", 16, 8, 3, |m, w| one_stage(m, w, |w| table(&w, 6))),
    ("add_8", 8, 12, 8, |_, w| w[0].wrapping_add(w[1])),
    ("add_20", 20, 10, 8, |_, w| w[0].wrapping_add(w[1])),
    ("add_36", 36, 8, 6, |_, w| w[0].wrapping_add(w[1])),
    ("add_72", 72, 5, 4, |_, w| w[0].wrapping_add(w[1])),
    ("add_twice", 24, 6, 4, |_, w| chain(w, 2)),
    ("add_thrice", 24, 6, 3, |_, w| chain(w, 3)),
    ("add_then_lut", 24, 6, 4, |_, w| w[0].wrapping_add(w[1]) ^ w[2]),
    ("lut_then_add", 24, 6, 4, |_, w| (w[0] ^ w[2]).wrapping_add(w[1])),
    ("compare", 24, 6, 4, |m, w| one_stage(m, w, |w| w[0].lt(w[1]).select(w[2], w[3]))),
    ("select_32", 32, 6, 5, |_, w| w[2].bit(0).select(w[0], w[1])),
    ("select_256", 256, 3, 2, |_, w| w[2].bit(0).select(w[0], w[1])),
    ("shift", 32, 4, 2, |m, w| one_stage(m, w, |w| w[0] >> w[1].bits(..5))),
    ("enable_32", 32, 6, 3, |_, w| (w[0] ^ w[1]).sample(w[2].bit(0))),
    ("enable_1024", 1024, 1, 1, |_, w| w[0].sample(w[0].bit(0)) ^ w[0]),
    ("lut_ram_16", 16, 4, 4, |m, w| ram(m, w, 4).read(w[2].bits(..4))),
    ("lut_ram_64", 16, 4, 2, |m, w| ram(m, w, 6).read(w[2].bits(..6))),
    ("block_ram_plain", 18, 4, 2, |m, w| ram(m, w, 10).read_after(1, w[2].bits(..10), true)),
    ("block_ram_in", 18, 4, 2, |m, w| ram(m, w, 10).read_after(2, w[2].wrapping_add(w[3]).bits(8..), true)),
    ("block_ram_out", 18, 4, 2, |m, w| ram(m, w, 10).read_after(2, w[2].bits(..10), true).wrapping_add(w[3])),
    ("multiplier_plain", 16, 4, 2, |_, w| (w[0] * w[1]).bits(16..)),
    ("multiplier_in", 17, 6, 3, |m, w| one_stage(m, w, |w| ((w[0] + w[1]) * w[2]).bits(18..))),
    ("multiplier_in_few", 17, 3, 1, |m, w| one_stage(m, w, |w| ((w[0] + w[1]) * w[2]).bits(18..))),
    ("multiplier_out_few", 18, 2, 1, |m, w| one_stage(m, w, |w| (w[0] * w[0] + w[1] * w[1]).bits(18..36))),
    ("multiplier_out_many", 18, 8, 2, |m, w| one_stage(m, w, |w| (w[0] * w[1] + w[2] * w[3]).bits(18..36))),
    ("multiplier_out", 18, 5, 2, |m, w| one_stage(m, w, |w| (w[0] * w[1] + w[2] * w[3]).bits(18..36))),
];

pub fn all() -> Result<Vec<Circuit>> {
    let filters = [
        ("filter_small", 8, Form::Symmetric),
        ("filter_large", 64, Form::Symmetric),
        ("filter_da", 56, Form::Da),
    ];
    MESHES.iter().map(mesh).chain(filters.map(filter)).collect()
}

/// A real datapath, whose tree has longer wires than a mesh.
fn filter((name, length, form): (&str, usize, Form)) -> Result<Circuit> {
    let mut random = fastrand::Rng::with_seed(1);
    let half: Vec<i64> = (0..length / 2).map(|_| random.i64(-131_071..131_071) >> random.u32(..8)).collect();
    let mut fir = Fir::new(half.iter().chain(half.iter().rev()).copied());
    fir.form = form;
    let m = Module::new(name, Platform::new(Target::ECP5_85K, Mhz(if form == Form::Da { 290 } else { 230 })));
    let samples = m.input_stream_with("s_axis", Handshake { ready: false, last: false }, ("x", signed(16)));
    m.output_stream("m_axis", fir.filter(samples));
    m.finish()
}

fn mesh(&(name, bits, lanes, stages, cell): &(&str, u32, usize, usize, Cell)) -> Result<Circuit> {
    // The clock is slow so that the pipeliner leaves each cell's logic in one stage.
    let m = Module::new(name, Platform::new(Target::ECP5_85K, Mhz(20)));
    let input = |lane| m.input(&format!("in{lane}"), unsigned(bits)).sample(true);
    let mut words: Vec<Signal> = (0..lanes).map(input).collect();
    for _ in 0..stages {
        let near = |lane: usize| (0..8).map(|step| words[(lane + step) % lanes]).collect::<Vec<_>>();
        words = (0..lanes).map(|lane| cell(&m, &near(lane)).sample(true)).collect();
    }
    words.iter().enumerate().for_each(|(lane, word)| m.output(&format!("out{lane}"), word));
    m.finish()
}

/// One LUT that needs all four inputs.
fn gate([a, b, c, d]: [Signal; 4]) -> Signal {
    (a & b) ^ (c | d)
}

fn rotated(word: Signal, places: u32) -> Signal {
    word.module().concat([word.bits(places..), word.bits(..places)])
}

/// Each level reads four bits of the one before, so that no mapper can make it shallower.
fn levels<'m>(words: &[Signal<'m>], count: u32) -> Signal<'m> {
    let first = gate([words[0], words[1], words[2], words[3]]);
    (1..count).fold(first, |word, level| gate([0, 1, 2 + level, 7].map(|places| rotated(word, places))))
}

fn table<'m>(words: &[Signal<'m>], index_bits: u32) -> Signal<'m> {
    let (m, mut random) = (words[0].module(), fastrand::Rng::with_seed(1));
    let nibble = |place: u32| {
        let index = m.concat((0..index_bits).map(|bit| words[bit as usize].bit((4 * place + bit) % 16)));
        index.lookup((0..1 << index_bits).map(|_| random.u8(..16))).resize(unsigned(4))
    };
    m.concat((0..4).map(nibble))
}

/// Each sum loses its lowest bit, which stops Yosys from merging the adders.
fn chain<'m>(words: &[Signal<'m>], count: usize) -> Signal<'m> {
    words[1..=count].iter().fold(words[0], |sum, word| (sum + word) >> 1)
}

fn ram<'m>(m: &'m Module, words: &[Signal<'m>], address_bits: u32) -> gatewright::hdl::Ram<'m> {
    let ram = m.ram("words", words[0].shape(), 1 << address_bits);
    m.when(words[3].top_bit(), || ram.write(words[1].bits(words[1].width() - address_bits..), words[0]));
    ram
}

fn one_stage<'m>(m: &'m Module, words: &[Signal<'m>], body: fn(Vec<Signal<'m>>) -> Signal<'m>) -> Signal<'m> {
    m.pipeline("cell", m.constant(1).sample(true), words.to_vec(), body).data
}
