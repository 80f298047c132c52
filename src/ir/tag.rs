//! What a node is called, and where it came from.

use std::panic::Location;
use std::sync::Arc;

/// A net's name.
#[derive(Clone, Debug)]
pub struct Label {
    pub text: Arc<str>,
    /// The author chose it, so the net must appear in the Verilog.
    pub given: bool,
}

impl Label {
    pub fn given(text: &str) -> Self {
        Self { text: text.into(), given: true }
    }

    pub fn derived(text: impl Into<Arc<str>>) -> Self {
        Self { text: text.into(), given: false }
    }
}

/// What readers and back ends are told about a node. None of it changes the node's behaviour.
#[derive(Clone, Debug)]
pub struct Tag {
    pub label: Option<Label>,
    /// The author's line.
    pub origin: &'static Location<'static>,
    /// The pipeline stage in which its operands are read.
    pub stage: Option<u32>,
    /// The number of its lowest bit, where it holds only the upper part of the value that it is named after.
    pub first_bit: u32,
    /// What each value means, for the register of a state machine.
    pub states: Option<Arc<[String]>>,
    /// How its logic was packed when it was scheduled, which is how it must be built.
    pub packed: Option<Arc<Packed>>,
}

/// A node's place in the packing of a pipeline's logic into LUTs.
#[derive(Debug)]
pub struct Packed {
    /// Its number in the pipeline's body, which it keeps through later passes.
    pub serial: u32,
    /// The numbers of the sources whose gates lie in its own LUTs or carry cells.
    pub merged: Vec<u32>,
    /// Its own gates lie in another's LUTs, which have no room for more of its inputs.
    pub is_merged: bool,
    /// It is left to the clear inputs of the registers after it.
    pub is_clear: bool,
}

impl Tag {
    pub fn at(origin: &'static Location<'static>) -> Self {
        Self { label: None, origin, stage: None, first_bit: 0, states: None, packed: None }
    }

    pub fn name(&self) -> &str {
        self.label.as_ref().map_or("net", |label| &label.text)
    }

    pub fn is_named_by_author(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.given)
    }

    /// The tag of a part of this node, named after it.
    pub fn part(&self, suffix: impl std::fmt::Display) -> Self {
        self.renamed(format!("{}_{suffix}", self.name()))
    }

    pub fn renamed(&self, name: impl Into<Arc<str>>) -> Self {
        Self {
            label: Some(Label::derived(name)),
            stage: self.stage,
            packed: self.packed.clone(),
            ..Self::at(self.origin)
        }
    }
}
