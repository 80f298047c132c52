//! The graph of a kernel's operators.

use std::ops::Index;
use std::panic::Location;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Format;
use super::value::Value;

pub type Origin = &'static Location<'static>;

/// A node's position. Its operands come before it.
pub type Id = usize;

/// A function of real numbers that has no exact result. The first six are built from tables, and the rest from those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Rsqrt,
    Sin,
    Cos,
    Atan2,
    Exp,
    Ln,
    Tan,
    Atan,
    Asin,
    Acos,
    Powf,
}

impl Function {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The function that the same unit gives too.
    pub fn twin(self) -> Option<Self> {
        match self {
            Self::Sin => Some(Self::Cos),
            Self::Cos => Some(Self::Sin),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Input(usize),
    /// The bits of an `f64`, in a graph that has no format yet.
    Literal(u64),
    Constant(Value),
    /// One number of a loop's state, as a pass starts. Its operand is its value in the first pass.
    State {
        block: Block,
        index: usize,
    },
    /// Its first operand in the last pass of a loop, which its second operand ends.
    Last(Block),
    Convert(Format),
    Neg,
    Abs,
    Add,
    Sub,
    Mul,
    Div,
    MulAdd,
    Sqrt,
    Min,
    Max,
    Less,
    LessEq,
    Equal,
    Not,
    And,
    Or,
    Select,
    Function(Function),
}

impl Op {
    /// Whether its result is worked out from its operands.
    pub fn is_operator(&self) -> bool {
        !matches!(
            self,
            Self::Input(_) | Self::Literal(_) | Self::Constant(_) | Self::State { .. } | Self::Last(_)
        )
    }
}

/// A stretch of the function. Straight stretches have even numbers, and the loops between them odd ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(pub usize);

impl Block {
    pub fn is_loop(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub operands: SmallVec<[Id; 3]>,
    pub block: Block,
    /// That of its result, unless it is a condition or the graph has none.
    pub format: Option<Format>,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub outputs: Vec<Id>,
    /// For each loop, the most passes that it makes.
    pub most_passes: Vec<u32>,
    /// For each [`Op::State`], its value in the following pass.
    pub next_states: FxHashMap<Id, Id>,
    input_format: Option<Format>,
    known: FxHashMap<(Op, SmallVec<[Id; 3]>), Id>,
}

impl Index<Id> for Graph {
    type Output = Node;
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Graph {
    /// The node for `op`, which is an earlier one if that is the same.
    pub fn push(&mut self, op: Op, operands: &[Id], mut block: Block, origin: Origin) -> Id {
        let mut operands = SmallVec::from_slice(operands);
        if matches!(op, Op::Add | Op::Mul | Op::MulAdd | Op::Min | Op::Max | Op::Equal | Op::And | Op::Or) {
            operands[..2].sort_unstable();
        }
        let key = (op, operands);
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let (op, operands) = key.clone();
        // What is the same in every pass is worked out before the loop.
        let varies = matches!(op, Op::State { .. }) || operands.iter().any(|&id| self[id].block == block);
        if block.is_loop() && !varies {
            block.0 -= 1;
        }
        if let Op::Function(function) = op
            && let Some(&twin) =
                function.twin().and_then(|twin| self.known.get(&(Op::Function(twin), operands.clone())))
        {
            block = self[twin].block;
        }
        // A node that has moved back to its twin may find its operands made later.
        if op.is_operator() {
            block = operands.iter().map(|&id| self[id].block).fold(block, Block::max);
        }
        let format = match &op {
            Op::Input(_) => self.input_format,
            Op::Literal(_) | Op::Less | Op::LessEq | Op::Equal => None,
            Op::Constant(value) => value.format(),
            Op::Convert(format) => Some(*format),
            Op::Select => self[operands[1]].format,
            _ => self[operands[0]].format,
        };
        self.nodes.push(Node { op, operands, block, format, origin });
        self.known.insert(key, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    pub fn constant(&self, id: Id) -> Option<&Value> {
        if let Op::Constant(value) = &self[id].op { Some(value) } else { None }
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        (0..=2 * self.most_passes.len()).map(Block)
    }

    pub fn last_block(&self) -> Block {
        Block(2 * self.most_passes.len())
    }

    /// A block's name in tables and in the Verilog.
    pub fn block_name(&self, block: Block) -> String {
        match (self.most_passes.len(), block.0) {
            (0, _) => "body".into(),
            (_, 0) => "before".into(),
            (_, _) if block == self.last_block() => "after".into(),
            (1, _) => "loop".into(),
            (_, number) if block.is_loop() => format!("loop{}", number.div_ceil(2)),
            (_, number) => format!("between{}", number / 2),
        }
    }

    pub fn ids_where(&self, wanted: impl Fn(&Node) -> bool) -> Vec<Id> {
        (0..self.nodes.len()).filter(|&id| wanted(&self[id])).collect()
    }

    pub fn operators_in(&self, block: Block) -> Vec<Id> {
        self.ids_where(|node| node.block == block && node.op.is_operator())
    }

    /// What goes round and comes out of the loop `block`, unless nothing comes out.
    pub fn loop_of(&self, block: Block) -> Option<Loop> {
        let results = self.ids_where(|node| node.op == Op::Last(block));
        Some(Loop {
            done: self[*results.first()?].operands[1],
            most_passes: self.most_passes[block.0 / 2],
            states: self.ids_where(|node| node.block == block && matches!(node.op, Op::State { .. })),
            results,
        })
    }

    /// A graph of what the outputs need. `replace` adds to it whatever stands for each node, given that node's
    /// new operands and block.
    pub fn rebuild<E>(
        &self,
        input_format: Format,
        mut replace: impl FnMut(&mut Self, &Node) -> Result<Id, E>,
    ) -> Result<Self, E> {
        let (mut new, is_live) =
            (Self { input_format: Some(input_format), ..Self::default() }, self.live_nodes());
        let mut blocks = Vec::new();
        for block in self.blocks() {
            let is_last = |(node, &is_live): (&Node, &bool)| is_live && node.op == Op::Last(block);
            let before = new.last_block();
            let loops = block.is_loop() && self.nodes.iter().zip(&is_live).any(is_last);
            new.most_passes.extend(loops.then(|| self.most_passes[block.0 / 2]));
            blocks.push(if loops { before.next() } else { before });
        }
        let mut moved = vec![0; self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate().filter(|&(id, _)| is_live[id]) {
            let op = match node.op {
                Op::State { block, index } => Op::State { block: blocks[block.0], index },
                Op::Last(block) => Op::Last(blocks[block.0]),
                ref other => other.clone(),
            };
            let operands = node.operands.iter().map(|&operand| moved[operand]).collect();
            moved[id] = replace(&mut new, &Node { op, operands, block: blocks[node.block.0], ..*node })?;
        }
        let states = self.next_states.iter().filter(|&(&state, _)| is_live[state]);
        new.next_states = states.map(|(&state, &next)| (moved[state], moved[next])).collect();
        new.outputs = self.outputs.iter().map(|&output| moved[output]).collect();
        Ok(new)
    }

    fn live_nodes(&self) -> Vec<bool> {
        let (mut is_live, mut wanted) = (vec![false; self.nodes.len()], self.outputs.clone());
        while let Some(id) = wanted.pop() {
            if !std::mem::replace(&mut is_live[id], true) {
                wanted.extend(self[id].operands.iter().chain(self.next_states.get(&id)));
            }
        }
        is_live
    }
}

pub struct Loop {
    pub most_passes: u32,
    /// Its [`Op::State`] nodes.
    pub states: Vec<Id>,
    /// Its [`Op::Last`] nodes.
    pub results: Vec<Id>,
    pub done: Id,
}
