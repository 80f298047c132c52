//! The netlist under construction: a module's own, or the body of one of its pipelines.

use std::collections::BTreeMap;
use std::panic::Location;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::ir::{self, NodeId, Value};
use crate::passes::{Builder, Folding, derive_names};

pub(super) type Origin = &'static Location<'static>;

pub(super) struct Scope {
    /// 0 for the module's own. A signal belongs to one scope.
    pub id: u32,
    pub builder: Builder,
    pub vars: Vec<VarState>,
    /// The `when` blocks that are open, after one for the code outside them all.
    pub blocks: Vec<Block>,
    /// For a pipeline, the outer value behind each input, and the signal that stands for each outer signal.
    pub arguments: Vec<Value>,
    pub imports: FxHashMap<u32, u32>,
}

/// A wire or register whose driver comes later.
pub(super) struct VarState {
    /// The node whose first operand the driver becomes.
    pub node: NodeId,
    /// Its value so far, or `None` if in some case it has none.
    pub next: Option<Value>,
    /// Where it was last set.
    pub set_at: Option<Origin>,
    /// What to say if it is never set.
    pub unset: Error,
}

#[derive(Default)]
pub(super) struct Block {
    /// Bits that are all set when the block applies, given that the blocks around it do.
    pub conditions: Vec<Value>,
    /// Each variable that the block has set, with its value from before.
    pub replaced: BTreeMap<usize, Option<Value>>,
}

impl Scope {
    pub fn new(id: u32, netlist: ir::Module) -> Self {
        let (builder, blocks) = (Builder::new(netlist, Folding::Words), vec![Block::default()]);
        Self { id, builder, vars: Vec::new(), blocks, arguments: Vec::new(), imports: FxHashMap::default() }
    }

    /// Where the code that is being described is: this scope, inside this many blocks.
    pub fn nesting(&self) -> (u32, usize) {
        (self.id, self.blocks.len())
    }

    pub fn assign(&mut self, var: usize, next: Option<Value>) {
        let before = std::mem::replace(&mut self.vars[var].next, next);
        self.blocks
            .last_mut()
            .expect("the outermost block is never closed")
            .replaced
            .entry(var)
            .or_insert(before);
    }

    /// The netlist with each variable connected, sorted and named.
    pub fn close(self) -> Result<ir::Module> {
        let mut netlist = self.builder.module;
        for var in self.vars {
            let tag = &netlist[var.node].tag;
            let next = match (var.next, var.set_at) {
                (_, None) => return Err(var.unset.at(tag.origin)),
                (None, Some(set_at)) => {
                    let error = Error::new(format!("the wire `{}` is set in some cases only", tag.name()));
                    return Err(error
                        .at(set_at)
                        .help("set a default before the `when`, or add an `otherwise`"));
                }
                (Some(next), _) => next,
            };
            netlist[var.node].operands[0] = next;
        }
        let mut netlist = ir::sort(netlist)?;
        derive_names(&mut netlist);
        Ok(netlist)
    }
}
