//! Commands for the user to run next, which work as they are typed.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// One line of shell.
#[derive(Clone)]
pub struct Hint(String);

impl Hint {
    /// This program, started as it was this time, with a subcommand.
    pub fn new(subcommand: &str) -> Self {
        let program =
            through_cargo().unwrap_or_else(|| Self(quote(&env::args_os().next().unwrap_or("gen".into()))));
        program.arg(subcommand)
    }

    #[must_use]
    pub fn arg(self, word: impl AsRef<OsStr>) -> Self {
        Self(format!("{} {}", self.0, quote(word.as_ref())))
    }

    /// Adds an option once for each of its values, which may be none.
    #[must_use]
    pub fn option(self, name: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        values.into_iter().fold(self, |hint, value| {
            if value.as_ref().as_encoded_bytes().starts_with(b"-") {
                Self(format!("{} {name}={}", hint.0, quote(value.as_ref())))
            } else {
                hint.arg(name).arg(value)
            }
        })
    }
}

impl std::fmt::Display for Hint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Cargo tells a program that it runs where its package is. The profile shows in the program's folder.
fn through_cargo() -> Option<Hint> {
    // Another package's variables mean that cargo started some other program, which then started this one.
    let package = PathBuf::from(
        env::var_os("CARGO_MANIFEST_DIR").filter(|folder| folder == env!("CARGO_MANIFEST_DIR"))?,
    );
    let program = env::current_exe().ok()?;
    let mut hint = Hint("cargo run".into());
    let here = env::current_dir().ok()?;
    if here.ancestors().find(|folder| folder.join("Cargo.toml").is_file()) != Some(&package) {
        hint = hint.option("--manifest-path", [package.join("Cargo.toml")]);
    }
    hint = match program.parent().and_then(Path::file_name)?.to_str()? {
        "debug" => hint,
        "release" => hint.arg("--release"),
        profile => hint.option("--profile", [profile]),
    };
    Some(hint.option("--bin", [program.file_stem()?]).arg("--"))
}

fn quote(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let whole = |text: &str| shlex::try_quote(text).map(String::from).unwrap_or_default();
    // `shlex` would quote every `key=value`.
    match word.split_once('=') {
        Some((key, value)) if !key.is_empty() => format!("{}={}", whole(key), whole(value)),
        _ => whole(&word),
    }
}
