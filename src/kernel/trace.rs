//! The graph that is being recorded on this thread.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering};

use super::graph::{Block, Graph, Id, Op};
use crate::error::{Error, Result};

/// The most passes of a loop, which is the longest interval that a stream has.
const MOST_PASSES: u32 = 1 << 16;

thread_local! {
    static OPEN: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// A node of one trace. It cannot leave its thread.
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    trace: u64,
    id: Id,
    thread: PhantomData<*const ()>,
}

impl Handle {
    /// What an operation gives outside any trace, or after a mistake.
    const STRAY: Self = Self { trace: 0, id: 0, thread: PhantomData };
}

struct Trace {
    number: u64,
    graph: Graph,
    block: Block,
    first_error: Option<Error>,
}

impl Trace {
    #[track_caller]
    fn fail(&mut self, error: Error) {
        self.first_error.get_or_insert(error.at(Location::caller()));
    }

    /// The nodes behind `handles`, unless there has been a mistake.
    #[track_caller]
    fn resolve(&mut self, handles: &[Handle]) -> Option<Vec<Id>> {
        for handle in handles {
            if handle.trace != self.number {
                let error = Error::new("this value was not made in this kernel's function");
                self.fail(error.help("make each value from the function's inputs, or with `lit` inside it"));
            } else if self.graph[handle.id].block.is_loop() && self.graph[handle.id].block != self.block {
                let error =
                    Error::new("this value belongs to the body of a `repeat`, and is used outside it");
                self.fail(error.help("return it as part of the state"));
            }
        }
        self.first_error.is_none().then(|| handles.iter().map(|handle| handle.id).collect())
    }

    #[track_caller]
    fn push(&mut self, op: Op, operands: &[Id]) -> Handle {
        let id = self.graph.push(op, operands, self.block, Location::caller());
        Handle { trace: self.number, id, thread: PhantomData }
    }
}

/// Takes the open trace, and puts it back when it is dropped, even by a panic in the author's function.
struct Borrowed(Option<Trace>);

impl Borrowed {
    fn take() -> Self {
        Self(OPEN.take())
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        OPEN.set(self.0.take());
    }
}

/// The graph of `function`, which takes this many inputs.
#[track_caller]
pub fn record(inputs: usize, function: impl FnOnce(Vec<Handle>) -> Vec<Handle>) -> Result<Graph> {
    static TRACES: AtomicU64 = AtomicU64::new(1);
    let number = TRACES.fetch_add(1, Ordering::Relaxed);
    let mut trace = Trace { number, graph: Graph::default(), block: Block(0), first_error: None };
    let inputs = (0..inputs).map(|index| trace.push(Op::Input(index), &[])).collect();
    let _outer = Borrowed(OPEN.replace(Some(trace)));
    let outputs = function(inputs);
    let mut trace = OPEN.take().expect("each inner trace has put this one back");
    trace.graph.outputs = trace.resolve(&outputs).unwrap_or_default();
    trace.first_error.map_or(Ok(trace.graph), Err)
}

#[track_caller]
pub fn apply(op: Op, operands: &[Handle]) -> Handle {
    let mut open = Borrowed::take();
    let Some(trace) = &mut open.0 else { return Handle::STRAY };
    let Some(operands) = trace.resolve(operands) else { return Handle::STRAY };
    trace.push(op, &operands)
}

#[track_caller]
pub fn refuse(error: Error) -> Handle {
    if let Some(trace) = &mut Borrowed::take().0 {
        trace.fail(error);
    }
    Handle::STRAY
}

/// Starts a loop, and gives its state as a pass starts.
#[track_caller]
pub fn open_loop<const N: usize>(most_passes: u32, first: [Handle; N]) -> [Handle; N] {
    let (mut open, mut state) = (Borrowed::take(), [Handle::STRAY; N]);
    let Some(trace) = &mut open.0 else { return state };
    if trace.block.is_loop() {
        let error = Error::new("a `repeat` cannot be inside another");
        trace.fail(error.help("write the inner one as a Rust `for` loop, which is unrolled"));
    } else if most_passes > MOST_PASSES {
        trace.fail(Error::new(format!("a `repeat` makes at most {MOST_PASSES} passes, not {most_passes}")));
    }
    let Some(first) = trace.resolve(&first) else { return state };
    trace.block = trace.block.next();
    trace.graph.most_passes.push(most_passes);
    for index in 0..N {
        state[index] = trace.push(Op::State { block: trace.block, index }, &first[index..=index]);
    }
    state
}

/// Ends a loop, and gives `next` and `done` as its last pass leaves them.
#[track_caller]
pub fn close_loop<const N: usize>(
    state: [Handle; N],
    next: [Handle; N],
    done: Handle,
) -> ([Handle; N], Handle) {
    let (mut open, mut last) = (Borrowed::take(), [Handle::STRAY; N]);
    let Some(trace) = &mut open.0 else { return (last, Handle::STRAY) };
    let Some(ids) = trace.resolve(&[&next[..], &[done]].concat()) else { return (last, Handle::STRAY) };
    let (op, done) = (Op::Last(trace.block), ids[N]);
    trace.block = trace.block.next();
    for index in 0..N {
        trace.graph.next_states.insert(state[index].id, ids[index]);
        last[index] = trace.push(op.clone(), &[ids[index], done]);
    }
    (last, trace.push(op, &[done, done]))
}
