//! Chooses a table's degree and its number of segments.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::fit::{Segment, Task};
use super::horner::Horner;
use crate::error::{Error, Result};

const MOST_SEGMENTS: usize = 4096;
const HIGHEST_DEGREE: usize = 7;
/// The segments that a first look at a shape fits.
const SAMPLED: usize = 5;
/// What a multiplier or a block RAM is worth in LUTs: about the share of a device that comes with each.
const BLOCK_COST: u32 = 400;

/// The cheapest table that does the task.
pub fn cheapest(task: &Task) -> Result<(Horner, Vec<Segment>)> {
    let widest = (&task.domain.max - &task.domain.min).bits() as u32;
    let mut shapes = Vec::new();
    for degree in 0..=HIGHEST_DEGREE {
        let least_offset = u32::from(degree > 0);
        for offset_bits in (least_offset..=widest).rev() {
            let count = segment_count(task, offset_bits);
            if count > MOST_SEGMENTS {
                break;
            }
            let sample =
                (0..SAMPLED.min(count)).map(|index| index * (count - 1) / (SAMPLED.min(count) - 1).max(1));
            if let Some((horner, _)) = attempt(task, offset_bits, degree, sample)? {
                shapes.push((cost(&horner, count), degree, offset_bits));
            }
        }
    }
    shapes.sort_unstable();
    for (_, degree, offset_bits) in shapes {
        if let Some(table) = attempt(task, offset_bits, degree, 0..segment_count(task, offset_bits))? {
            return Ok(table);
        }
    }
    let limits = format!("no table of up to {MOST_SEGMENTS} segments and degree {HIGHEST_DEGREE}");
    Err(Error::new(format!("{limits} is within {:e} of this function", task.error))
        .help("allow more error, or keep the domain away from where the function is steep or has a corner"))
}

fn segment_count(task: &Task, offset_bits: u32) -> usize {
    ((&task.domain.max >> offset_bits) - (&task.domain.min >> offset_bits) + 1u32)
        .to_usize()
        .unwrap_or(usize::MAX)
}

/// The table of one shape over some of its segments, if they are all close enough.
fn attempt(
    task: &Task,
    offset_bits: u32,
    degree: usize,
    which: impl Iterator<Item = usize>,
) -> Result<Option<(Horner, Vec<Segment>)>> {
    let first: BigInt = &task.domain.min >> offset_bits;
    let mut segments = Vec::new();
    for index in which {
        let segment = task.fit(&(&first + index), offset_bits, degree)?;
        if segment.error > task.error {
            return Ok(None);
        }
        segments.push(segment);
    }
    Ok(Horner::new(&segments, offset_bits, task.error).map(|horner| (horner, segments)))
}

/// Roughly the LUTs that a table is worth.
fn cost(horner: &Horner, segments: usize) -> u32 {
    let entries = segments.next_power_of_two() as u32;
    let storage = |&bits: &u32| {
        (bits * entries.div_ceil(16)).min(BLOCK_COST * (bits * entries.max(512)).div_ceil(18 * 1024))
    };
    let product = |(a, b): (u32, u32)| (2 * a * b).min(BLOCK_COST) + a + b;
    let products: u32 = horner.tilings().map(|tiling| tiling.sizes().map(product).sum::<u32>()).sum();
    // Each step keeps `t` and its sum in registers for a few stages.
    let registers =
        4 * (horner.table_bits[1..].iter().sum::<u32>() + horner.offset_bits * horner.degree() as u32);
    horner.table_bits.iter().map(storage).sum::<u32>() + products + registers
}
