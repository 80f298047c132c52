//! Finds a design by its file's path or its bundled name.

use std::path::Path;

use super::Design;
use crate::error::{Error, Result};
use crate::formats::{DesignFile, nearest};

/// A design file that is built into the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bundled {
    /// Its name, which is its file's stem.
    pub name: &'static str,
    /// Its TOML.
    pub text: &'static str,
}

macro_rules! bundle {
    ($($name:literal),*) => {
        &[$(Bundled { name: $name, text: include_str!(concat!("../../designs/", $name, ".toml")) }),*]
    };
}

/// Every bundled design.
pub const BUNDLED: &[Bundled] = bundle![
    "fir_direct",
    "fir_symmetric",
    "fir_da",
    "fir_da_serial",
    "float_add_f32",
    "float_mul_f32",
    "float_sincos_f32"
];

impl Bundled {
    /// What it is: the comment on its file's first line.
    pub fn about(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_matches(['#', ' ', '.'])
    }

    /// Builds its circuit, with `key=value` overrides.
    ///
    /// # Errors
    /// If an override is wrong.
    pub fn load(&self, overrides: &[&str]) -> Result<Design> {
        let file = DesignFile::parse(self.text, format!("bundled {}.toml", self.name), "")?;
        with_overrides(file, self.name, overrides)
    }
}

impl Design {
    /// Builds the circuit of a design file, or else of the bundled design of that name, with `key=value` overrides.
    ///
    /// # Errors
    /// If there is neither, or as [`Self::from_file`].
    pub fn load(path_or_name: impl AsRef<Path>, overrides: &[&str]) -> Result<Self> {
        let path = path_or_name.as_ref();
        // A folder of that name is more likely to hold output than to be meant.
        let is_absent = path.is_dir() || matches!(path.try_exists(), Ok(false));
        if !is_absent {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            return with_overrides(DesignFile::read(path)?, &stem, overrides);
        }
        let bundled = BUNDLED.iter().find(|bundled| path == Path::new(bundled.name));
        bundled.ok_or_else(|| not_found(path))?.load(overrides)
    }
}

fn with_overrides(mut file: DesignFile, stem: &str, overrides: &[&str]) -> Result<Design> {
    overrides.iter().try_for_each(|assignment| file.set(assignment))?;
    Design::from_file(&file, stem)
}

fn not_found(path: &Path) -> Error {
    let names: Vec<&str> = BUNDLED.iter().map(|bundled| bundled.name).collect();
    let siblings = super::output::folder_of(path).read_dir().into_iter().flatten().flatten();
    let mut files: Vec<String> = siblings
        .map(|entry| path.parent().unwrap_or(path).join(entry.file_name()).display().to_string())
        .filter(|file| file.ends_with(".toml"))
        .collect();
    files.sort();
    let known: Vec<&str> = files.iter().map(String::as_str).chain(names.iter().copied()).collect();
    let typed = path.to_string_lossy();
    let cure = match nearest(&typed, &known)
        .or_else(|| nearest(&format!("{typed}.toml"), &known).filter(|near| near.starts_with(&*typed)))
    {
        Some(near) => format!("did you mean {near:?}?"),
        None => format!("the bundled designs are {}", names.join(", ")),
    };
    Error::new(format!("there is no design file or bundled design called {path:?}")).help(cure)
}
