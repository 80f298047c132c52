//! Modules, and what they hold.

use std::ops::{Index, IndexMut};
use std::panic::Location;
use std::sync::Arc;

use super::{Chunk, Label, Op, Tag, Value};
use crate::num::Bits;

/// A node's position in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub operands: Vec<Value>,
    pub width: u32,
    pub tag: Tag,
}

impl Node {
    /// The node and bits behind each chunk of each operand.
    pub fn sources(&self) -> impl Iterator<Item = (NodeId, std::ops::Range<u32>)> + '_ {
        self.operands.iter().flat_map(Value::sources)
    }
}

/// A clock and its synchronous reset.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    pub clock: String,
    pub reset: String,
    pub mhz: f64,
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub width: u32,
    pub domain: usize,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub value: Value,
    /// The number of inputs that were declared before it.
    pub after_inputs: usize,
}

/// What a memory is to be built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryStyle {
    /// The synthesis tool decides.
    Auto,
    /// LUT RAM.
    Distributed,
    /// Block RAM. Reading the address that is being written gives an undefined word.
    Block,
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub width: u32,
    pub depth: usize,
    /// The first words at power-up, with zeros after them, if that is defined.
    pub contents: Option<Arc<[Bits]>>,
    pub style: MemoryStyle,
}

impl Memory {
    /// Whether writes are ignored during reset. Until the first reset has acted, the registers behind a write
    /// port hold anything, and would spoil the contents.
    pub fn is_locked_in_reset(&self) -> bool {
        self.contents.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// One of the device's multipliers.
    Multiplier,
    /// A pipeline with no valid bit. Its inputs must come straight from registers, and its outputs do.
    Operator,
}

/// A module that a pipeline can place: its output is a function of earlier inputs.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub latency: u32,
    pub multipliers: u32,
}

/// One of the vendor's cells that stand in for a module's whole body in the Verilog.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub cell: &'static str,
    pub parameters: Vec<(String, Parameter)>,
    pub pins: Vec<(String, Pin)>,
    /// The Verilog of the cell's simulation model. Without one, only synthesis sees the cell, and simulators see
    /// the module's own logic.
    pub model: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Parameter {
    Text(&'static str),
    Number(u32),
    Bits(Bits),
}

#[derive(Clone, Debug)]
pub enum Pin {
    Clock(usize),
    /// High except while this domain is in reset.
    NotReset(usize),
    /// An input of the cell, from the module's inputs or a constant.
    In(Value),
    /// An output of the cell, which drives one bit of the module's only output.
    Out(u32),
    /// The net from the cell of this number to the next.
    Link(u32),
    /// An output of the cell that nothing reads.
    Open,
}

/// A netlist. Each node comes after the nodes that it reads, unless [`Op::may_look_ahead`].
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub name: String,
    /// Lines of comment for the head of its file.
    pub about: Vec<String>,
    pub domains: Vec<Domain>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Output>,
    pub memories: Vec<Memory>,
    pub nodes: Vec<Node>,
    /// Authors' names for values that are not a whole node, such as a slice.
    pub aliases: Vec<(Arc<str>, Value)>,
    pub block: Option<Block>,
    /// The same block with one more register inside it, which costs no cells.
    pub one_cycle_later: Option<Arc<Self>>,
    pub primitives: Vec<Primitive>,
}

impl Module {
    /// The same module with no nodes yet, for a pass to fill.
    pub fn emptied(&self) -> Self {
        Self {
            name: self.name.clone(),
            about: self.about.clone(),
            domains: self.domains.clone(),
            inputs: self.inputs.clone(),
            memories: self.memories.clone(),
            block: self.block,
            ..Self::default()
        }
    }

    pub fn is_multiplier(&self) -> bool {
        self.block.is_some_and(|block| block.kind == BlockKind::Multiplier)
    }

    pub fn push(&mut self, op: Op, operands: Vec<Value>, width: u32, tag: Tag) -> NodeId {
        self.nodes.push(Node { op, operands, width, tag });
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn add_input(
        &mut self,
        name: &str,
        width: u32,
        domain: usize,
        origin: &'static Location<'static>,
    ) -> Value {
        self.inputs.push(Port { name: name.into(), width, domain });
        let tag = Tag { label: Some(Label::given(name)), ..Tag::at(origin) };
        Value::of(self.push(Op::Input(self.inputs.len() - 1), Vec::new(), width, tag), width)
    }

    pub fn add_output(&mut self, name: &str, value: Value) {
        self.outputs.push(Output { name: name.into(), value, after_inputs: self.inputs.len() });
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> + ExactSizeIterator {
        self.nodes.iter().enumerate().map(|(index, node)| (NodeId(index as u32), node))
    }

    /// All the bits of a node.
    pub fn value(&self, id: NodeId) -> Value {
        Value::of(id, self[id].width)
    }

    /// The node that `value` is all of, if there is one.
    pub fn whole_node(&self, value: &Value) -> Option<NodeId> {
        match *value.chunks() {
            [Chunk::Slice { node, low: 0, width }] if width == self[node].width => Some(node),
            _ => None,
        }
    }

    /// Gives the author's name to the node behind `value`, or to `value` itself if that node has another.
    pub fn give_name(&mut self, value: &Value, name: &str) {
        let core = value.from_bit(value.low_zeros()).unextended().0;
        match self.whole_node(&core) {
            Some(id) if self[id].tag.name() == name || !self[id].tag.is_named_by_author() => {
                self[id].tag.label = Some(Label::given(name));
                self[id].tag.first_bit = value.low_zeros();
            }
            _ if value.is_const() => {}
            _ => self.aliases.push((name.into(), value.clone())),
        }
    }

    /// Whether the node obeys its domain's reset.
    pub fn uses_reset(&self, node: &Node) -> bool {
        match node.op {
            Op::Register { ref reset, .. } => reset.is_some(),
            Op::Write { memory, .. } => self.memories[memory].is_locked_in_reset(),
            _ => false,
        }
    }

    /// Every operand and output.
    pub fn reads(&self) -> impl Iterator<Item = &Value> {
        self.nodes
            .iter()
            .flat_map(|node| &node.operands)
            .chain(self.outputs.iter().map(|output| &output.value))
    }

    /// For each node, how many operands and outputs read it.
    pub fn reader_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.nodes.len()];
        for value in self.reads() {
            let mut previous = None;
            for (node, _) in value.sources() {
                counts[node.index()] += u32::from(previous != Some(node));
                previous = Some(node);
            }
        }
        counts
    }

    /// The modules that it instantiates, once for each instance.
    pub fn children(&self) -> impl Iterator<Item = &Arc<Self>> {
        self.nodes.iter().filter_map(|node| match &node.op {
            Op::Instance(instance) => Some(&instance.module),
            _ => None,
        })
    }

    /// Each output with its position in the result of an instance.
    pub fn placed_outputs(&self) -> impl Iterator<Item = (u32, &Output)> {
        self.outputs.iter().scan(0, |next, output| {
            let low = *next;
            *next += output.value.width();
            Some((low, output))
        })
    }

    /// The width of an instance's result.
    pub fn output_width(&self) -> u32 {
        self.outputs.iter().map(|output| output.value.width()).sum()
    }
}

impl Index<NodeId> for Module {
    type Output = Node;
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<NodeId> for Module {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}
