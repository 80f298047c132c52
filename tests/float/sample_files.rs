//! Float fields in text and WAV files.

use std::path::Path;

use gatewright::formats::{Samples, encode_samples, read_samples};
use gatewright::manifest::{Direction, Field, StreamPort};
use gatewright::num::Encoding;
use gatewright::prelude::*;

use crate::support::{core, format};

fn port(name: &str) -> StreamPort {
    let field = Field::new("x", 0, unsigned(format(name).bits()), Encoding::Float(format(name)));
    let bits = field.padded_bits();
    StreamPort {
        name: "s_axis".into(),
        direction: Direction::In,
        bits,
        ready: true,
        last: false,
        fields: vec![field],
    }
}

fn read(file: &str, bytes: impl AsRef<[u8]>, port: &StreamPort) -> gatewright::Result<Items> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), bytes).unwrap();
    read_samples(&folder.path().join(file), port).map(|samples| samples.items)
}

fn write(file: &str, items: &Items, port: &StreamPort) -> gatewright::Result<Vec<u8>> {
    let samples = Samples { items: items.clone(), sample_rate: None };
    encode_samples(Path::new(file), port, &samples).map(|encoded| encoded.bytes)
}

#[test]
fn decimals_round_as_the_standard_library_rounds_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let seeded = (0..2000).map(|_| format!("{}e{}", random.i64(..) >> random.u32(..60), random.i32(-70..19)));
    let ties =
        ["16777217", "16777219.0", "16777217.000000000000000000001", "7.038531e-26", "9007199254740993"];
    let texts: Vec<String> =
        ties.into_iter().chain(["-0", "-inf", "NaN", "-1e-400"]).map(String::from).chain(seeded).collect();
    let singles = Items::from_samples(texts.iter().map(|text| text.parse::<f32>().unwrap().to_bits()));
    let doubles = Items::from_samples(texts.iter().map(|text| text.parse::<f64>().unwrap().to_bits()));
    assert!(read("x.txt", texts.join("\n"), &port("f32")).unwrap() == singles);
    assert!(read("x.txt", texts.join("\n"), &port("f64")).unwrap() == doubles);
}

#[test]
fn text_reads_back_to_the_same_bits() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, count) in
        [("e2m1", 100), ("e4m3", 2000), ("f16", 5000), ("bf16", 2000), ("f32", 2000), ("e15m112", 20)]
    {
        let (port, unused) = (port(name), 128 - format(name).bits());
        let items = Items::from_samples((0..count).map(|_| random.u128(..) >> unused));
        assert!(read("x.txt", write("x.txt", &items, &port).unwrap(), &port).unwrap() == items, "{name}");
    }
}

#[test]
fn text_is_the_shortest_that_will_do() {
    let rewritten = |name: &str, words: &str| {
        let items = read("x.txt", words.replace(' ', "\n"), &port(name)).unwrap();
        String::from_utf8(write("x.txt", &items, &port(name)).unwrap()).unwrap().trim().replace('\n', " ")
    };
    assert_eq!(
        rewritten("f16", "0.1 3.14159 65504 0x1 -0 0.000123 -INF nan 0x7c01 0xfe00"),
        "0.1 3.14 65500.0 6e-8 -0.0 0.000123 -inf nan 0x7c01 0xfe00"
    );
    assert_eq!(rewritten("e15m112", "1.5e4000 -0.1 1e-4950"), "1.5e4000 -0.1 1e-4950");
}

#[test]
fn a_float_wav_file_holds_the_values_themselves() {
    let halves = read("x.txt", "0.5\n-3\ninf", &port("f16")).unwrap();
    let wav = write("x.wav", &halves, &port("f16")).unwrap();
    assert_eq!(read("x.wav", &wav, &port("f16")).unwrap(), halves);
    assert_eq!(
        read("x.wav", &wav, &port("f64")).unwrap(),
        Items::from_samples([0.5, -3.0, f64::INFINITY].map(f64::to_bits))
    );
}

#[test]
fn pcm_is_scaled_to_one() {
    let whole = StreamPort { fields: vec![Field::new("x", 0, signed(16), Encoding::Integer)], ..port("f16") };
    let wav = write("x.wav", &Items::from_samples([-32768, 8192]), &whole).unwrap();
    assert_eq!(
        read("x.wav", wav, &port("f32")).unwrap(),
        Items::from_samples([-1.0, 0.25].map(f32::to_bits))
    );
}

#[test]
fn what_a_field_cannot_hold_is_refused() {
    let flagged = core("op=add flags=true").circuit().streams()[1].clone();
    let errors = ["65520", "0x10000", "-0x1", "1.5f"]
        .map(|text| read("x.txt", format!("1\n{text}"), &port("f16")).err());
    let errors = errors.into_iter().chain([write("x.wav", &Items::new(2), &flagged).err()]);
    let messages: Vec<_> = errors.map(|error| error.expect("it is refused").message().to_owned()).collect();
    insta::assert_snapshot!(messages.join("\n"));
}
