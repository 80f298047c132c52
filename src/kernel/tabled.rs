//! The functions that are built from tables, in a circuit and on the host.
//!
//! Their last bit depends on how the tables were fitted, so the host gets it by simulating the function's own circuit,
//! with no pipeline. That checks what the compiler makes of the circuit, but not the circuit.

use std::cell::RefCell;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::graph::Function;
use crate::arith::Float;
use crate::error::Result;
use crate::hdl::Module;
use crate::num::{FloatFormat, FloatValue, unsigned};
use crate::sim::Simulator;
use crate::target::{Mhz, Platform, Target};

const OPERANDS: [&str; 2] = ["a", "b"];
const RESULTS: [&str; 2] = ["first", "second"];

/// The results of the unit that works out `function`.
pub fn unit<'m>(function: Function, operands: &[Float<'m>]) -> Vec<Float<'m>> {
    match (function, operands) {
        (Function::Sin | Function::Cos, [a]) => <[_; 2]>::from(a.sin_cos()).into(),
        (Function::Rsqrt, [a]) => vec![a.rsqrt()],
        (Function::Atan2, [y, x]) => vec![y.atan2(*x)],
        (Function::Exp, [a]) => vec![a.exp()],
        (Function::Ln, [a]) => vec![a.ln()],
        _ => unreachable!("{function:?} has been composed from other functions"),
    }
}

/// The function that stands for the unit which gives `function`, and which of that unit's results it is.
pub fn place_in_unit(function: Function) -> (Function, usize) {
    if function == Function::Cos { (Function::Sin, 1) } else { (function, 0) }
}

#[derive(Default)]
pub struct TabledFunctions {
    units: RefCell<FxHashMap<(Function, FloatFormat), RunningUnit>>,
}

struct RunningUnit {
    simulator: Simulator,
    /// What its inputs hold. A cosine that follows its sine then needs no second run.
    operands: [Option<FloatValue>; 2],
}

impl TabledFunctions {
    pub fn apply(&self, function: Function, operands: &[&FloatValue]) -> FloatValue {
        self.simulate(function, operands).expect("the function's format has been checked")
    }

    fn simulate(&self, function: Function, operands: &[&FloatValue]) -> Result<FloatValue> {
        let ((function, result), format) = (place_in_unit(function), operands[0].format());
        let mut units = self.units.borrow_mut();
        let unit = match units.entry((function, format)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let simulator = simulator(function, format, operands.len())?;
                new.insert(RunningUnit { simulator, operands: [None, None] })
            }
        };
        for ((port, held), &operand) in OPERANDS.iter().zip(&mut unit.operands).zip(operands) {
            if held.replace(operand.clone()).as_ref() != Some(operand) {
                unit.simulator.set(port, operand.to_bits())?;
            }
        }
        Ok(FloatValue::from_bits(format, &unit.simulator.get(RESULTS[result])?))
    }
}

fn simulator(function: Function, format: FloatFormat, operands: usize) -> Result<Simulator> {
    let m = Module::new("function_unit", Platform::new(Target::GENERIC, Mhz(1)));
    let input = |port: &&str| Float::from_bits(m.input(port, unsigned(format.bits())), format);
    let operands: Vec<_> = OPERANDS[..operands].iter().map(input).collect();
    for (port, result) in RESULTS.iter().zip(unit(function, &operands)) {
        m.output(port, result.bits());
    }
    Ok(m.finish()?.simulator())
}
