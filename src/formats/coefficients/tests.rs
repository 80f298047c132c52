use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::*;

fn taps(name: &str, bytes: impl AsRef<[u8]>, channel: Option<usize>) -> Result<String> {
    let taps = parse(Path::new(name), bytes.as_ref(), channel)?;
    Ok(taps.iter().map(|tap| tap.value.to_string()).collect::<Vec<_>>().join(" "))
}

#[test]
fn each_form_gives_the_same_integers() {
    for text in [
        "12\n-7\n300\n",
        "12 -7 300",
        "```\nChannel 1\n12\n-7\n300\n```",
        "12,\t-7,\t300,",
        "12,\n-7, # the middle\n300\n",
        "12, -7,\n300",
        "3\n12 -7 300\n",
        "0xc\r-0x7\r0x12c",
        "\u{feff}Lowpass 3 taps;;\r\n;;\r\n;\"tap\";\r\n;\"12\";\r\n;;\r\n;\"-7\";\r\n;300;\r\n",
        "taps,\n12,\n\u{2212}7,\n300,\n",
        "12\t-7\t300\t\n",
        "b = [12; -7; 300];",
        "array([ 12,  -7,\n  300], dtype=int16)",
        "/* B[2] = {1, 2} */\n#include \"t.h\"\nconst int BL = 3;\nconst int16_T B[3] = {\n 12, -7, // x\n 300L\n};\n",
        "; radix = 2;\nRADIX=10; a comment\nCoefData =\n12,\n; the middle\n-7,\n300",
        "radix=16; coefficient_width=10; coefdata=00c,3f9,12c;",
        "radix=16;\ncoefficient_width=10;\ncoefdata=000c fff9 012c;",
        "Radix = 2;\nCoefficient_Width = 10;\nCoefData = 1100,\n1111111001,\n0100101100;\n",
        "restype,fir\nfs,48000.0\nntaps,3\ntaps,12,-7,300\n",
    ] {
        assert_eq!(taps("f", text, None).as_deref(), Ok("12 -7 300"), "{text:?}");
    }
}

#[test]
fn each_form_gives_the_same_reals() {
    for text in [
        "0.25\n-5e-2\n1.\n",
        "0,25\n-0,05\n1,0\n",
        "0,25;-0,05;1,000",
        "\"0,25\",\"-0,05\",\"1,0\"",
        "float h[] = {.25f, -5e-2F, 1.0f};",
        "% Coefficient Format: Decimal\n% Filter Length : 3\n\nNumerator:\n 0.25  \n-0.05\n 1.0\n\n",
    ] {
        assert_eq!(taps("f", text, None).as_deref(), Ok("0.25 -0.05 1.0"), "{text:?}");
    }
}

#[test]
fn taps_keep_their_lines() {
    for text in ["# a\n5\n\n6\n", "int b[] = { /* a\n*/ 5,\n\n6};", "radix=10;\ncoefdata=5,\n\n6;"] {
        let taps = parse(Path::new("f"), text.as_bytes(), None).unwrap();
        assert_eq!(taps.iter().map(|tap| tap.line).collect::<Vec<_>>(), [Some(2), Some(4)], "{text:?}");
    }
}

#[test]
fn what_could_be_misread_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("", None, "no coefficients"),
        ("# nothing\ntitle\n", None, "no coefficients"),
        ("1\0\n\0", None, "UTF-16"),
        ("# n\n3\n10\n20\n10\n", Some(2), "count of the rest"),
        ("n,h\n0,15\n1,25\n2,15\n", Some(2), "index"),
        ("5 6\n7 8\n", Some(1), "2 rows"),
        ("5,6,\n7,8,\n", Some(1), "2 rows"),
        ("436\n1,598\n2,388\n", Some(2), "3 rows"),
        ("436\n1,050\n2,388\n", Some(2), "decimals, thousands"),
        ("436\n1.598\n2.388\n", Some(2), "decimals or thousands"),
        ("0,25,-0,5,0,25", Some(1), "decimal comma"),
        ("5,,6", Some(1), "missing"),
        ("fe2b\n0032\n", Some(1), "could be a title"),
        ("tap\nabout 436\n25\n", Some(2), "could be a title"),
        ("\u{ff14}\n25\n", Some(1), "not a number"),
        ("O.5\n0.25\n", Some(1), "could be a title"),
        ("0x00c5\n0xfe2b\n", Some(2), "width"),
        ("NaN\n1\n", Some(1), "not a finite"),
        ("5\n#DIV/0!\n", Some(2), "not a finite"),
        ("5\n50%\n", Some(2), "not a number"),
        ("5\n1e999\n", Some(2), "too large"),
        ("fs,1\ntaps,(0.5+0.1j),(1-2j)\n", Some(2), "complex"),
        ("ntaps,3\ntaps,5,6\n", Some(1), "`ntaps` is 3"),
        ("restype,iir\nb,1,2\na,1,3\n", Some(1), "IIR"),
        ("Numerator:\n1\nDenominator:\n2\n", Some(3), "IIR"),
        ("% Coefficient Format: Binary\nNumerator:\n0101\n", Some(1), "`Binary`"),
        ("int NUM[1] = {5};\nint DEN[1] = {6};", Some(2), "second array"),
        ("int B[3] = {5, 6};", Some(1), "holds 2"),
        ("int B[1][2] = {{5, 6}};", Some(1), "dimension"),
        ("b = [5 6; 7 8]", Some(1), "several rows"),
        ("b = [1 2 1] / 4", Some(1), "more follows"),
        ("coefdata=5,6;", None, "no radix"),
        ("radix=8;\ncoefdata=5;", Some(1), "2, 10 or 16"),
        ("radix=16;\ncoefdata=-0.5;", Some(2), "radix 16"),
        ("radix=16;\ncoefdata=00c5,\nfe2b;", Some(3), "width"),
        ("radix=16;\ncoefficient_width=8;\ncoefdata=1ff;", Some(3), "does not fit"),
        ("radix=10;\ncoefdata=5;6;7;", Some(2), "outside"),
        ("radix=10;\ncoefdata=5;\n6;", Some(3), "outside"),
        ("radix=10;\ncoefdata=5;\ncoefdata=6;", Some(3), "twice"),
    ] {
        let error = taps("f", text, None).expect_err(text);
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert_eq!(error.place().and_then(|place| place.line), line, "{text:?}: {error}");
    }
}

#[test]
fn the_cure_for_a_tap_that_looks_like_a_count_works() {
    insta::assert_snapshot!(taps("taps.txt", "2\n5\n2\n", None).unwrap_err(), @r"
    the first number, 2, could be a tap or the count of the rest
      --> taps.txt:1
      help: delete it if it is the count; write it as +2 if it is a tap
    ");
    assert_eq!(taps("taps.txt", "+2\n5\n2\n", None).unwrap(), "2 5 2");
}

#[test]
fn an_impulse_response_with_several_channels_asks_which() {
    let mut wav = Vec::new();
    let spec =
        WavSpec { channels: 2, sample_rate: 8000, bits_per_sample: 32, sample_format: SampleFormat::Float };
    let mut writer = WavWriter::new(Cursor::new(&mut wav), spec).unwrap();
    [0.5f32, 1.0, 0.25, -0.125].into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();

    assert_eq!(taps("IR.WAV", &wav, Some(1)).unwrap(), "1.0 -0.125");
    for channel in [None, Some(2)] {
        let error = taps("IR.WAV", &wav, channel).unwrap_err().to_string();
        assert!(error.contains("`coefficient_channel` to a number from 0 to 1"), "{error}");
    }
    assert!(taps("taps.txt", "5", Some(1)).is_err());
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((MAX_FILE_MIB << 20) + 1).unwrap();
    assert_eq!(
        read_coefficients(file.path(), None).unwrap_err().message(),
        "the file is over the limit of 16 MiB"
    );
}

#[test]
fn no_jumble_of_syntax_panics() {
    let pieces: Vec<&str> =
        "0~12~-~.~e~0x~,~;~\t~ ~\n~\r~\"~[~]~{~}~=~#~%~/~*~\u{2212}~é~taps~radix=~coefdata=~Numerator:~16~f"
            .split('~')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50_000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_ne!(taps("f", &text, None).as_deref(), Ok(""), "{text:?}");
    }
}
