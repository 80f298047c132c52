//! The [`Real`] that records what is done to it.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Rem, Sub};

use super::Real;
use super::graph::{Function, Op};
use super::trace::{self, Handle, apply};
use super::value::Value;
use crate::error::Error;

/// A number in the function that a [`Kernel`](super::Kernel) is being made from. It means nothing in any other.
#[derive(Clone, Copy, Debug)]
pub struct Traced(pub(super) Handle);

/// A condition in such a function. As an output it is one bit.
#[derive(Clone, Copy, Debug)]
pub struct TracedBool(Handle);

macro_rules! operators {
    ($($type:ident: $trait:ident $method:ident($($other:ident)?) $op:ident;)*) => {$(
        impl $trait for $type {
            type Output = Self;
            #[track_caller]
            fn $method(self $(, $other: Self)?) -> Self {
                Self(apply(Op::$op, &[self.0 $(, $other.0)?]))
            }
        }
    )*};
}

operators! {
    Traced: Add add(other) Add;
    Traced: Sub sub(other) Sub;
    Traced: Mul mul(other) Mul;
    Traced: Div div(other) Div;
    Traced: Neg neg() Neg;
    TracedBool: BitAnd bitand(other) And;
    TracedBool: BitOr bitor(other) Or;
    TracedBool: Not not() Not;
}

impl Rem for Traced {
    type Output = Self;
    #[track_caller]
    fn rem(self, _: Self) -> Self {
        Self(trace::refuse(Error::new("a kernel has no `%` operator")))
    }
}

macro_rules! methods {
    ($result:ident: $($method:ident($($operand:ident),*) $op:expr;)*) => {$(
        #[track_caller]
        fn $method(self $(, $operand: Self)*) -> $result {
            $result(apply($op, &[self.0 $(, $operand.0)*]))
        }
    )*};
}

impl Real for Traced {
    type Bool = TracedBool;

    methods! { TracedBool:
        less(other) Op::Less;
        less_eq(other) Op::LessEq;
        equals(other) Op::Equal;
    }

    methods! { Traced:
        abs() Op::Abs;
        min(other) Op::Min;
        max(other) Op::Max;
        mul_add(factor, addend) Op::MulAdd;
        sqrt() Op::Sqrt;
        rsqrt() Op::Function(Function::Rsqrt);
        sin() Op::Function(Function::Sin);
        cos() Op::Function(Function::Cos);
        tan() Op::Function(Function::Tan);
        atan2(x) Op::Function(Function::Atan2);
        atan() Op::Function(Function::Atan);
        asin() Op::Function(Function::Asin);
        acos() Op::Function(Function::Acos);
        exp() Op::Function(Function::Exp);
        ln() Op::Function(Function::Ln);
        powf(exponent) Op::Function(Function::Powf);
    }

    #[track_caller]
    fn lit(value: f64) -> Self {
        Self(apply(Op::Literal(value.to_bits()), &[]))
    }

    #[track_caller]
    fn select(condition: TracedBool, then: Self, otherwise: Self) -> Self {
        Self(apply(Op::Select, &[condition.0, then.0, otherwise.0]))
    }

    #[track_caller]
    fn repeat<const N: usize>(
        most_passes: u32,
        state: [Self; N],
        body: impl Fn([Self; N]) -> ([Self; N], TracedBool),
    ) -> ([Self; N], TracedBool) {
        if most_passes == 0 {
            return (state, TracedBool(apply(Op::Constant(Value::Bool(false)), &[])));
        }
        let state = trace::open_loop(most_passes, state.map(|number| number.0));
        let (next, done) = body(state.map(Self));
        let (last, converged) = trace::close_loop(state, next.map(|number| number.0), done.0);
        (last.map(Self), TracedBool(converged))
    }
}

/// What a kernel's function may return: a [`Traced`], a [`TracedBool`], or an array, `Vec` or tuple of those.
pub trait Outputs {
    /// Appends each output, in order.
    #[doc(hidden)]
    fn append_to(self, handles: &mut Vec<Handle>);
}

impl Outputs for Traced {
    fn append_to(self, handles: &mut Vec<Handle>) {
        handles.push(self.0);
    }
}

impl Outputs for TracedBool {
    fn append_to(self, handles: &mut Vec<Handle>) {
        handles.push(self.0);
    }
}

impl<T: Outputs, const N: usize> Outputs for [T; N] {
    fn append_to(self, handles: &mut Vec<Handle>) {
        Vec::from(self).append_to(handles);
    }
}

impl<T: Outputs> Outputs for Vec<T> {
    fn append_to(self, handles: &mut Vec<Handle>) {
        self.into_iter().for_each(|part| part.append_to(handles));
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Outputs),*> Outputs for ($($part,)*) {
            fn append_to(self, handles: &mut Vec<Handle>) {
                $(self.$index.append_to(handles);)*
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));
