//! Rust's operators on signals, variables and plain integers.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use super::{IntoSignal, Signal, Var};
use crate::ir::Op;

macro_rules! binary {
    ($($trait:ident $method:ident: |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl<'m, T: IntoSignal<'m>> $trait<T> for Signal<'m> {
            type Output = Self;
            #[track_caller]
            fn $method(self, other: T) -> Self {
                let ($a, $b) = (self, other.into_signal(self.module));
                $body
            }
        }

        impl<'m, T: IntoSignal<'m>> $trait<T> for Var<'m> {
            type Output = Signal<'m>;
            #[track_caller]
            fn $method(self, other: T) -> Signal<'m> {
                (*self).$method(other)
            }
        }

        binary!(@constant_first $trait $method: i32 Signal, i32 Var, i64 Signal, i64 Var, u32 Signal, u32 Var);
    )*};
    (@constant_first $trait:ident $method:ident: $($constant:ident $handle:ident),*) => {$(
        impl<'m> $trait<$handle<'m>> for $constant {
            type Output = Signal<'m>;
            #[track_caller]
            fn $method(self, other: $handle<'m>) -> Signal<'m> {
                other.module().constant(self).$method(other)
            }
        }
    )*};
}

binary! {
    Add add: |a, b| a.exact(Op::Add, b);
    Sub sub: |a, b| a.exact(Op::Sub, b);
    Mul mul: |a, b| a.exact(Op::Mul, b);
    BitAnd bitand: |a, b| a.gate(Op::And, b);
    BitOr bitor: |a, b| a.gate(Op::Or, b);
    BitXor bitxor: |a, b| a.gate(Op::Xor, b);
    Shl shl: |a, b| a.shift(b, true);
    Shr shr: |a, b| a.shift(b, false);
}

macro_rules! unary {
    ($($handle:ident),*) => {$(
        impl<'m> Neg for $handle<'m> {
            type Output = Signal<'m>;
            #[track_caller]
            fn neg(self) -> Signal<'m> {
                self.module().constant(0) - self
            }
        }

        impl<'m> Not for $handle<'m> {
            type Output = Signal<'m>;
            #[track_caller]
            fn not(self) -> Signal<'m> {
                self.inverted()
            }
        }
    )*};
}
unary!(Signal, Var);
