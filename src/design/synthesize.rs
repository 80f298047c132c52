//! The step that synthesises, places and routes a design.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::fit::{shortage, utilisation};
use super::report::hundredths;
use super::step::{WORK_FOLDER, Workspace};
use super::{ClockCap, ClockReport, Design, Event, Observer, SeedReport, SynthReport};
use crate::eda::{self, CellCounts, ClockTiming, Device, Routing, Tool};
use crate::error::{Error, ErrorKind, Result};
use crate::manifest::Clock;
use crate::target::Target;

/// The one device that there is a flow for. `generic` designs are measured on it too.
const TARGET: Target = Target::ECP5_85K;
const DEVICE: Device = Device::ECP5_85K;

/// How to place and route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SynthOptions {
    /// How many placements to try, with seeds from 1.
    pub seeds: NonZeroU32,
    /// The frequency for nextpnr to aim for, if not the design's own. Timing is still judged by the design's.
    pub route_mhz: Option<f64>,
}

impl Default for SynthOptions {
    fn default() -> Self {
        Self { seeds: NonZeroU32::MIN, route_mhz: None }
    }
}

impl Design {
    /// Builds it under `root`, runs Yosys and nextpnr in `hdl-out/NAME/build/`, and saves the report.
    ///
    /// A design that is too large or too slow still has a report: see [`SynthReport::check`].
    ///
    /// # Errors
    /// If a tool is missing or fails, or a file cannot be written.
    pub fn synthesize(
        &self,
        root: impl AsRef<Path>,
        options: &SynthOptions,
        observer: Observer,
    ) -> Result<SynthReport> {
        let route_mhz = options.route_mhz.unwrap_or(self.circuit().platform().mhz);
        eda::check_route_mhz(route_mhz)?;
        let tools = [Tool::Yosys, Tool::NextpnrEcp5].map(|tool| Ok((tool.to_string(), tool.version()?)));
        let tools = tools.into_iter().collect::<Result<_>>()?;

        let workspace = Workspace::open(self, root.as_ref(), observer)?;
        let work_dir = workspace.output.hdl_dir().join(WORK_FOLDER);
        let on_phase = |phase: &str| observer(Event::Phase(&format!("Yosys: {phase}")));
        let counts = eda::synthesize(&workspace.verilog(), self.name(), &work_dir, &on_phase)?.cells;
        let placement = place(&work_dir, counts, route_mhz, options.seeds, observer)?;

        let report = self.report(&workspace, placement, route_mhz, tools);
        let json = serde_json::to_string_pretty(&report).expect("a report is plain data") + "\n";
        let moved_aside = workspace.output.add_report(SynthReport::FILE, json)?;
        moved_aside.iter().for_each(|moved| observer(Event::MovedAside(moved)));
        Ok(report)
    }

    fn report(
        &self,
        workspace: &Workspace,
        placement: Placement,
        route_mhz: f64,
        tools: BTreeMap<String, String>,
    ) -> SynthReport {
        let (manifest, Placement { resources, misfit, routings }) = (&workspace.manifest, placement);
        let (mhz, set_by) =
            TARGET.clock_limits().limit(resources.multipliers.used as u32, resources.block_rams.used as u32);
        let cap = ClockCap { mhz, set_by };
        let first = routings.first().and_then(Option::as_ref);
        let report_on = |clock| clock_report(clock, first, cap, workspace.output.hdl_dir());
        let (main, others) = manifest.clocks.split_first().expect("every circuit has a main clock");
        let (clock, other_clocks): (_, Vec<_>) = (report_on(main), others.iter().map(report_on).collect());
        let seeds = (1..).zip(&routings).map(|(seed, routing)| SeedReport {
            seed,
            routed_mhz: timing_of(main, routing.as_ref()).map(|timing| hundredths(timing.achieved_mhz)),
        });
        let items_per_second = clock.capped_mhz.map(|mhz| (mhz * 1e6 * manifest.items_per_clock).round());
        let cells = resources.cells();
        SynthReport {
            format: SynthReport::FORMAT,
            name: manifest.name.clone(),
            target: manifest.target.clone(),
            device: TARGET.name().into(),
            fits: misfit.is_none(),
            misfit,
            timing_met: clock.is_met() && other_clocks.iter().all(ClockReport::is_met),
            resources,
            cells,
            clock,
            other_clocks,
            cap,
            route_mhz,
            items_per_clock: manifest.items_per_clock,
            items_per_second,
            density: items_per_second.map(|rate| hundredths(rate / 1e3 / cells.used.max(1) as f64)),
            latency: manifest.latency,
            estimate: self.circuit().estimate().into(),
            seeds: seeds.collect(),
            tools,
        }
    }
}

/// How a synthesised design fared on the device.
struct Placement {
    /// nextpnr's counts, or Yosys's if it does not fit.
    resources: eda::Utilisation,
    misfit: Option<String>,
    /// For each seed that was tried, its routing if it found room.
    routings: Vec<Option<Routing>>,
}

fn place(
    work_dir: &Path,
    counts: CellCounts,
    mhz: f64,
    seeds: NonZeroU32,
    observer: Observer,
) -> Result<Placement> {
    let capacity = TARGET.capacity().expect("it is a real device");
    let resources =
        utilisation([counts.lut_sites, counts.flip_flops, counts.multipliers, counts.block_rams], capacity);
    if let Some(short) = shortage(&resources) {
        return Ok(Placement { resources, misfit: Some(format!("it needs {short}")), routings: Vec::new() });
    }
    let mut placement = Placement { resources, misfit: None, routings: Vec::new() };
    for (seed, routing) in route_each(work_dir, mhz, seeds.get(), observer) {
        match &routing {
            Err(error) if error.kind() != ErrorKind::CheckFailed => return Err(Error::clone(error)),
            Err(_) if seed == 1 => {
                placement.misfit =
                    Some(format!("nextpnr found no room for it; its log is in {WORK_FOLDER}/"));
            }
            Ok(routing) if seed == 1 => placement.resources = routing.utilisation,
            _ => {}
        }
        placement.routings.push(routing.ok());
    }
    Ok(placement)
}

/// Routes with each seed, a core to each.
fn route_each(work_dir: &Path, mhz: f64, seeds: u32, observer: Observer) -> BTreeMap<u32, Result<Routing>> {
    let next = AtomicU64::new(1);
    let take_seed = || u32::try_from(next.fetch_add(1, Ordering::Relaxed)).ok().filter(|&seed| seed <= seeds);
    let route = |seed| {
        let which = if seeds > 1 { format!(", seed {seed} of {seeds}") } else { String::new() };
        let on_phase = |phase: &str| observer(Event::Phase(&format!("nextpnr{which}: {phase}")));
        (seed, eda::route(work_dir, DEVICE, mhz, seed, &on_phase))
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let start = |_| scope.spawn(|| std::iter::from_fn(take_seed).map(route).collect::<Vec<_>>());
        let workers: Vec<_> = (0..cores.min(seeds as usize)).map(start).collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results.flat_map(|routed| routed.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

fn timing_of<'a>(clock: &Clock, routing: Option<&'a Routing>) -> Option<&'a ClockTiming> {
    routing?.clocks.iter().find(|timing| timing.name == clock.name)
}

fn clock_report(clock: &Clock, routing: Option<&Routing>, cap: ClockCap, hdl_dir: &Path) -> ClockReport {
    let timing = timing_of(clock, routing);
    let routed_mhz = timing.map(|timing| hundredths(timing.achieved_mhz));
    let mut critical_path = timing.map(|timing| timing.signals.clone()).unwrap_or_default();
    for source in critical_path.iter_mut().filter_map(|signal| signal.source.as_mut()) {
        if let Ok(relative) = Path::new(&source.file).strip_prefix(hdl_dir) {
            source.file = relative.display().to_string();
        }
    }
    ClockReport {
        name: clock.name.clone(),
        asked_mhz: clock.mhz,
        routed_mhz,
        capped_mhz: routing.map(|_| routed_mhz.map_or(cap.mhz, |mhz| mhz.min(cap.mhz))),
        critical_path,
    }
}
