use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use super::*;
use crate::manifest::{Direction, Field};
use crate::num::BigInt;

/// Fields of `bits` bits, signed unless their name starts with `u`.
fn port(names: &[&str], bits: u32, last: bool) -> StreamPort {
    let padded = bits.next_multiple_of(8);
    let field = |(name, index): (&&str, u32)| Field {
        name: name.to_string(),
        offset: index * padded,
        bits,
        signed: !name.starts_with('u'),
        fraction_bits: None,
        float: None,
        flushes: false,
        tolerance: 0,
    };
    let fields: Vec<Field> = names.iter().zip(0..).map(field).collect();
    let bits = padded * fields.len() as u32;
    StreamPort { name: "s_axis".into(), direction: Direction::In, bits, ready: true, last, fields }
}

/// Reads a file, and writes it back as text on one line.
fn reread(name: &str, bytes: impl AsRef<[u8]>, port: &StreamPort) -> Result<String> {
    let samples = parse(Path::new(name), bytes.as_ref(), port)?;
    let text = encode_samples(Path::new("out.txt"), port, &samples)?.bytes;
    Ok(String::from_utf8(text).unwrap().trim_end().replace('\n', " "))
}

fn wav<S: hound::Sample + Copy>(
    channels: u16,
    bits: u16,
    sample_format: SampleFormat,
    values: &[S],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let spec = WavSpec { channels, sample_rate: 8000, bits_per_sample: bits, sample_format };
    let mut writer = WavWriter::new(Cursor::new(&mut bytes), spec).unwrap();
    values.iter().for_each(|&value| writer.write_sample(value).unwrap());
    writer.finalize().unwrap();
    bytes
}

#[test]
fn each_text_form_gives_the_same_items() {
    for text in [
        "1,-2\n-128,127\n",
        "1.0  -2e0 # first\n\n0x80  0x7F",
        "\u{feff}Capture;\r\n\"Q\";\"I\"\r\n\"-2,0\";1\r\n;\r\n127;-128\r\n",
        "# q,i\n-2 1\n127 -128\n",
        ",time (s),q,i\n0,0.5,-2,1\n1,0.75,127,-128\n",
        "left\tright\n1\t-2\t\n-128\t127\t\n",
    ] {
        assert_eq!(
            reread("f", text, &port(&["i", "q"], 8, false)).as_deref(),
            Ok("1,-2 -128,127"),
            "{text:?}"
        );
    }
    assert_eq!(reread("f", "4, 5, 6", &port(&["x"], 8, false)).unwrap(), "4 5 6");
    let largest = ((BigInt::from(1) << 200u32) - 1u32).to_string();
    assert_eq!(reread("f", &largest, &port(&["u"], 200, false)).unwrap(), largest);
}

#[test]
fn last_comes_from_its_column_or_else_the_end() {
    let port = port(&["x"], 8, true);
    assert_eq!(reread("f", "5\n6\n", &port).unwrap(), "5,0 6,1");
    assert_eq!(reread("f", "5,1\n6,0\n", &port).unwrap(), "5,1 6,0");
    assert_eq!(reread("f", "tlast,x\nTRUE,5\n0,6\n", &port).unwrap(), "5,1 6,0");
    assert!(reread("f", "5,2\n", &port).unwrap_err().message().contains("0 or 1"));
}

#[test]
fn bad_text_is_refused_at_its_line() {
    let port = port(&["i", "u"], 8, false);
    insta::assert_snapshot!(reread("in.csv", "1,2\n-129,2\n", &port).unwrap_err(), @r"
    `-129` does not fit the field `i`, whose 8 signed bits hold -128 to 127
      --> in.csv:2
    ");
    for (text, line, cause) in [
        ("i,u\n", None, "no samples"),
        ("1,2\n128,2", Some(2), "-128 to 127"),
        ("1,-1", Some(1), "0 to 255"),
        ("0x100,1", Some(1), "does not fit"),
        ("1,2.5", Some(1), "not a whole"),
        ("1,2,3", Some(1), "has 2 fields (i, u)"),
        ("1,2\n3\n", Some(2), "has 1 value"),
        ("1,2\n,3\n", Some(2), "missing"),
        ("1;1,000\n", Some(1), "thousands"),
        ("l,2\n3,4\n", Some(1), "could be a title"),
        ("i,u\nabout 12,2\n3,4\n", Some(2), "could be a title"),
        ("u,other\n3,4\n", Some(1), "does not name every field"),
    ] {
        let error = reread("f", text, &port).expect_err(text);
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert_eq!(error.place().and_then(|place| place.line), line, "{text:?}: {error}");
    }
}

#[test]
fn integer_pcm_is_taken_as_it_is_or_refused() {
    for depth in [8, 16, 24, 32] {
        let bytes = wav(2, depth, SampleFormat::Int, &[-128, 127, 0, 5]);
        let stereo = |bits| port(&["l", "r"], bits, false);
        assert_eq!(reread("A.WAV", &bytes, &stereo(32)).unwrap(), "-128,127 0,5");
        assert_eq!(parse(Path::new("a.wav"), &bytes, &stereo(depth.into())).unwrap().sample_rate, Some(8000));
        let too_deep = reread("a.wav", &bytes, &stereo(u32::from(depth) - 1)).unwrap_err();
        assert!(too_deep.to_string().contains(&format!("widen the input to {depth} bits")), "{too_deep}");
        let mono = reread("a.wav", &bytes, &port(&["x"], 32, false)).unwrap_err();
        assert_eq!(mono.message(), "the WAV file has 2 channels, but `s_axis` has 1 field (x)");
        assert!((0..bytes.len()).all(|length| reread("a.wav", &bytes[..length], &stereo(32)).is_err()));
    }
}

#[test]
fn float_wav_is_scaled_to_the_field() {
    let read = |values: &[f32], bits| {
        reread("a.wav", wav(1, 32, SampleFormat::Float, values), &port(&["x"], bits, false))
    };
    assert_eq!(read(&[-1.0, 1.0, 0.999, 0.3, -0.3], 8).unwrap(), "-128 127 127 38 -38");
    assert_eq!(read(&[0.5], 201).unwrap(), (BigInt::from(1) << 199u32).to_string());
    for beyond in [1.001, -1.001, f32::NAN] {
        assert!(read(&[0.0, beyond], 8).unwrap_err().to_string().contains("sample 1 of channel 0"));
    }
}

#[test]
fn a_damaged_wav_header_never_panics() {
    let (whole, port) = (wav(1, 24, SampleFormat::Int, &[1, 2, 3, 4]), port(&["x"], 32, false));
    for (at, byte) in (0..whole.len()).flat_map(|at| [0, 1, 4, 32, 255].map(|byte| (at, byte))) {
        let mut bytes = whole.clone();
        bytes[at] = byte;
        assert_ne!(reread("a.wav", bytes, &port).as_deref(), Ok(""));
    }
}

#[test]
fn wav_output_is_left_justified_and_says_what_it_dropped() {
    let encode = |name, bits, values: &[i64]| {
        let samples = Samples { items: Items::from_samples(values.iter().copied()), sample_rate: None };
        let encoded = encode_samples(Path::new("OUT.Wav"), &port(&[name], bits, false), &samples).unwrap();
        let mut reader = WavReader::new(&encoded.bytes[..]).unwrap();
        assert_eq!(reader.spec().sample_rate, 48_000);
        let values: Vec<i32> = reader.samples().map(Result::unwrap).collect();
        (reader.spec().bits_per_sample, values, encoded.dropped_bits)
    };
    assert_eq!(encode("x", 8, &[-128, 1]), (16, vec![-32768, 256], 0));
    assert_eq!(encode("x", 16, &[-32768, 1]), (16, vec![-32768, 1], 0));
    assert_eq!(encode("x", 17, &[-65536, 1]), (24, vec![-(1 << 23), 128], 0));
    assert_eq!(encode("u", 16, &[65535, 0]), (24, vec![65535 << 7, 0], 0));
    let wide = [-(1 << 33), (1 << 33) - 1, 2, 3, 6, -2, -3, -6];
    assert_eq!(encode("x", 34, &wide), (32, vec![i32::MIN, i32::MAX, 0, 1, 2, 0, -1, -2], 2));
}

#[test]
fn output_that_cannot_be_what_its_name_says_is_refused() {
    let (port, items) = (port(&["x"], 8, false), Items::from_samples([1]));
    let encode = |name, sample_rate| {
        encode_samples(Path::new(name), &port, &Samples { items: items.clone(), sample_rate })
    };
    assert_eq!(encode("out.MP3", None).unwrap_err().message(), "cannot write samples as .mp3");
    assert!(encode("out.wav", Some(u32::MAX)).unwrap_err().message().contains("cannot hold"));
}
