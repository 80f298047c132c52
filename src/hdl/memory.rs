//! RAM and ROM.

use std::rc::Rc;

use num_bigint::BigInt;

use super::logic::{MOST_INDEX_BITS, indexable};
use super::{IntoSignal, Module, Signal};
use crate::error::Error;
use crate::ir::{Label, Memory, MemoryStyle, Op, Value};
use crate::num::{Bits, Range, Shape};

/// A memory that is zero at power-up. Reset does not clear it, and nothing is written during reset. An address
/// past its depth reads an undefined word.
///
/// In a pipeline, a read sees the writes of all earlier items. The compiler picks LUT RAM or block RAM, and
/// forwards the writes that are still on their way.
#[derive(Clone, Copy)]
pub struct Ram<'m> {
    module: &'m Module,
    scope: u32,
    index: usize,
    shape: Shape,
    depth: usize,
}

/// A list of constants.
#[derive(Clone)]
pub struct Rom<'m> {
    module: &'m Module,
    name: Rc<str>,
    words: Rc<[BigInt]>,
}

impl Module {
    /// A RAM of `depth` words.
    #[track_caller]
    pub fn ram(&self, name: &str, shape: Shape, depth: usize) -> Ram<'_> {
        self.memory(name, shape, depth, Some(&[]), MemoryStyle::Auto)
    }

    /// A ROM, whose words are as wide as their values need.
    pub fn rom(&self, name: &str, words: impl IntoIterator<Item = impl Into<BigInt>>) -> Rom<'_> {
        let words = indexable(words.into_iter().map(Into::into)).into();
        Rom { module: self, name: name.into(), words }
    }

    #[track_caller]
    pub(super) fn memory(
        &self,
        name: &str,
        shape: Shape,
        depth: usize,
        words: Option<&[BigInt]>,
        style: MemoryStyle,
    ) -> Ram<'_> {
        let deepest = 1 << MOST_INDEX_BITS;
        if !(2..=deepest).contains(&depth) || shape.bits == 0 {
            let error = format!(
                "`{name}` has {depth} words of {} bits; a memory has from 2 to {deepest} words of one bit or more",
                shape.bits
            );
            self.fail(Error::new(error));
        }
        let depth = depth.clamp(2, deepest);
        let shape = self.stored_shape(shape, depth);
        let contents = words.map(|words| words.iter().map(|word| Bits::wrapping(shape.bits, word)).collect());
        let mut scope = self.scope();
        scope.builder.module.memories.push(Memory {
            name: name.into(),
            width: shape.bits,
            depth,
            contents,
            style,
        });
        Ram { module: self, scope: scope.id, index: scope.builder.module.memories.len() - 1, shape, depth }
    }
}

impl<'m> Ram<'m> {
    /// The word at `address`, as it was before this cycle's or this item's write.
    #[track_caller]
    pub fn read(self, address: impl IntoSignal<'m>) -> Signal<'m> {
        self.read_port(address.into_signal(self.module), Value::one(), 0)
    }

    /// The word at `address`, after `cycles` registers that advance when `enable` is set. For cycle-exact code.
    ///
    /// One cycle is a block RAM's plain read. Two also use the block's output register, which is much faster,
    /// but reading an address in the cycle that it is written then gives an undefined word.
    #[track_caller]
    pub fn read_after(
        self,
        cycles: u32,
        address: impl IntoSignal<'m>,
        enable: impl IntoSignal<'m>,
    ) -> Signal<'m> {
        let m = self.module;
        if !m.outside_pipeline("`read_after`", "use `read`, and the compiler will place the registers") {
            return self.read(address);
        }
        if !(1..=2).contains(&cycles) {
            return m.failed(
                Error::new(format!("a registered read takes 1 or 2 cycles, not {cycles}")),
                self.shape,
            );
        }
        if cycles == 2 && self.is_in_scope() {
            m.scope().builder.module.memories[self.index].style = MemoryStyle::Block;
        }
        self.read_port(address.into_signal(m), enable.into_signal(m).condition(m, "an enable"), cycles)
    }

    /// Stores `word` at `address`: always, or in the case of an enclosing [`Module::when`].
    #[track_caller]
    pub fn write(self, address: impl IntoSignal<'m>, word: impl IntoSignal<'m>) {
        let m = self.module;
        let address = address.into_signal(m).index(m, self.depth, "the RAM");
        let operands =
            vec![address, word.into_signal(m).fitted(m, self.shape, "a word of the RAM"), m.guard()];
        self.port(Op::Write { memory: self.index, domain: m.scope_domain() }, operands, 0);
    }

    #[track_caller]
    fn read_port(self, address: Signal, enable: Value, latency: u32) -> Signal<'m> {
        let m = self.module;
        let op = Op::Read { memory: self.index, domain: m.scope_domain(), latency };
        m.opaque(
            self.port(op, vec![address.index(m, self.depth, "the memory"), enable], self.shape.bits),
            self.shape.signed,
        )
    }

    #[track_caller]
    fn port(self, op: Op, operands: Vec<Value>, width: u32) -> Value {
        if !self.is_in_scope() {
            return Value::zero(width);
        }
        let builder = &mut self.module.scope().builder;
        let label = Label::derived(format!("{}_{}", builder.module.memories[self.index].name, op.mnemonic()));
        builder.op(op, operands, width, &self.module.tag(label))
    }

    #[track_caller]
    fn is_in_scope(self) -> bool {
        let same = self.module.scope().id == self.scope;
        if !same {
            let error = Error::new("this RAM is used on the other side of a pipeline's boundary");
            self.module.fail(error.help("make a pipeline's RAM inside its body"));
        }
        same
    }
}

impl<'m> Rom<'m> {
    /// The word at `address`, or zero past the end.
    #[track_caller]
    pub fn read(&self, address: impl IntoSignal<'m>) -> Signal<'m> {
        address.into_signal(self.module).lookup(self.words.iter().cloned()).named(&self.name)
    }

    /// As [`Ram::read_after`].
    #[track_caller]
    pub fn read_after(
        &self,
        cycles: u32,
        address: impl IntoSignal<'m>,
        enable: impl IntoSignal<'m>,
    ) -> Signal<'m> {
        // The zeros after the words are what an address past the end reads.
        let depth = if self.words.is_empty() { 0 } else { self.words.len().next_power_of_two().max(2) };
        let shape = Range::spanning(self.words.iter()).shape();
        self.module
            .memory(&self.name, shape, depth, Some(&self.words), MemoryStyle::Auto)
            .read_after(cycles, address, enable)
    }
}
