//! The keys that every design file has.

use serde::Deserialize;

use super::Design;
use crate::cores::{CORES, CoreKind};
use crate::error::{Error, Result};
use crate::formats::{DesignFile, Keys, nearest};
use crate::hdl::Handshake;
use crate::passes::{check_name, identifier};
use crate::target::{Mhz, Platform, Target};

const KEYS: &[&str] = &["name", "core", "target", "clock_mhz", "interface", "reset", "last", "max_dsps"];

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Interface {
    Axis,
    Valid,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reset {
    Rst,
}

impl CoreKind {
    /// The core of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn named(name: &str) -> Result<&'static Self> {
        CORES.iter().find(|kind| kind.name == name).ok_or_else(|| {
            let names: Vec<&str> = CORES.iter().map(|kind| kind.name).collect();
            let cure = nearest(name, &names).map_or(format!("the cores are: {}", names.join(", ")), |near| {
                format!("did you mean {near:?}?")
            });
            Error::new(format!("there is no core called {name:?}")).help(cure)
        })
    }

    /// A commented design file for this core, which builds as it stands.
    pub fn design_file(&self) -> String {
        let Self { name, about, example, .. } = self;
        format!("# {about}.\ncore = {name:?}\n\n{}\n{example}", include_str!("common_keys.toml"))
    }
}

impl Design {
    /// Builds the design that a file describes. Unless the file names it, it is called after `stem`.
    ///
    /// # Errors
    /// What is wrong with the file, with the line.
    pub fn from_file(file: &DesignFile, stem: &str) -> Result<Self> {
        let keys = &file.keys();
        let at = |key: &'static str| move |error: Error| error.moved_to(keys.place(key));
        if !keys.contains("core") {
            let every: Vec<&str> = CORES.iter().flat_map(|kind| kind.keys).chain(KEYS).copied().collect();
            keys.check_known(&every)?;
        }
        let kind = CoreKind::named(&keys.require::<String>("core")?).map_err(at("core"))?;
        keys.check_known(&[KEYS, kind.keys].concat())?;
        let name = keys.get("name")?.unwrap_or_else(|| identifier(stem));
        check_name("a design", &name).map_err(at("name"))?;
        let (None | Some(Reset::Rst)) = keys.get("reset")?;
        let handshake = Handshake {
            ready: keys.get("interface")? != Some(Interface::Valid),
            last: keys.get("last")?.unwrap_or(false),
        };
        let (platform, core) = (platform(keys)?, (kind.read)(keys)?);
        if let Some(key) = core.slowed_by().filter(|_| !handshake.ready) {
            let error = Error::new(format!(
                "with {key}, this core cannot take an item each clock, so it needs tready"
            ));
            return Err(error.at(keys.place("interface")).help("use interface = \"axis\""));
        }
        // Once a core's keys have been read, what is left to fail is its clock, or a name that a port has too.
        let mut design = Self::from_core(&name, platform, handshake, core)
            .map_err(|error| at(if error.message().contains("MHz") { "clock_mhz" } else { "name" })(error))?;
        design.source_files = file.files_used();
        Ok(design)
    }
}

fn platform(keys: &Keys) -> Result<Platform> {
    let target = keys.get::<String>("target")?.map_or(Ok(Target::ECP5_85K), |name| name.parse());
    let target = target.map_err(|error| error.at(keys.place("target")))?;
    let platform = Platform::new(target, Mhz(keys.number("clock_mhz", 0.001..=1e6)?.unwrap_or(200.0)));
    Ok(keys.integer("max_dsps", 0..=u32::MAX)?.map_or(platform, |most| platform.max_dsps(most)))
}
